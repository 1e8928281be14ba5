// IREE writes outside the tensor, or to its edge.
func.func @main(%x: tensor<3x2xf32>, %y: tensor<2x1xi32>, %z: tensor<2x2xf32>) -> tensor<3x2xf32> {
  %0 = "stablehlo.scatter"(%x, %y, %z) <{scatter_dimension_numbers =
    #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0],
    scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) : (tensor<3x2xf32>, tensor<2x1xi32>, tensor<2x2xf32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}
