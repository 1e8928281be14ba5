// XLA writes both results into one buffer.
// INPUT 0: dense<9> : tensor<3xi32>
// INPUT 1: dense<[1, 2]> : tensor<2xi32>
// INPUT 2: dense<[3, 4]> : tensor<2xi32>
// WANT 0: dense<[1, 2, 9]> : tensor<3xi32>
// WANT 1: dense<[3, 4, 9]> : tensor<3xi32>
func.func @main(%x: tensor<3xi32>, %u: tensor<2xi32>, %v: tensor<2xi32>) -> (tensor<3xi32>, tensor<3xi32>) {
  %i = stablehlo.constant dense<[[0], [1]]> : tensor<2x1xi32>
  %0:2 = "stablehlo.scatter"(%x, %x, %i, %u, %v) <{scatter_dimension_numbers = #stablehlo.scatter<
    inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
    stablehlo.return %c, %d : tensor<i32>, tensor<i32>
  }) : (tensor<3xi32>, tensor<3xi32>, tensor<2x1xi32>, tensor<2xi32>, tensor<2xi32>)
    -> (tensor<3xi32>, tensor<3xi32>)
  return %0#0, %0#1 : tensor<3xi32>, tensor<3xi32>
}
