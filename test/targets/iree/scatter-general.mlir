// IREE does not compile a scatter of windows that start anywhere.
// INPUT 0: dense<1.0> : tensor<3x4xf32>
// INPUT 1: dense<[[0, 1], [2, 0]]> : tensor<2x2xi32>
func.func @main(%x: tensor<3x4xf32>, %y: tensor<2x2xi32>, %z: tensor<2x2x2xf32>) -> tensor<3x4xf32> {
  %0 = "stablehlo.scatter"(%x, %y, %z) <{scatter_dimension_numbers =
    #stablehlo.scatter<update_window_dims = [1, 2], scatter_dims_to_operand_dims = [1, 0],
    index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<2x2x2xf32>) -> tensor<3x4xf32>
  return %0 : tensor<3x4xf32>
}
