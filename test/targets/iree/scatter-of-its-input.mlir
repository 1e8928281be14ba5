// IREE crashes where it computes the tensor, and then would update it while it still reads it.
func.func @main(%x: tensor<2x2x2xi32>) -> tensor<4x2xi32> {
  %i = stablehlo.constant dense<[[0], [1], [0], [1]]> : tensor<4x1xi32>
  %t = stablehlo.transpose %x, dims = [1, 2, 0] : (tensor<2x2x2xi32>) -> tensor<2x2x2xi32>
  %y = stablehlo.reshape %t : (tensor<2x2x2xi32>) -> tensor<4x2xi32>
  %0 = "stablehlo.scatter"(%y, %i, %y) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<4x2xi32>, tensor<4x1xi32>, tensor<4x2xi32>) -> tensor<4x2xi32>
  return %0 : tensor<4x2xi32>
}
