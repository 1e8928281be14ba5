// IREE takes the wrong dimension of the indices for the batch.
func.func @main(%x: tensor<2x3xf32>, %y: tensor<1x2x4xi32>) -> tensor<2x4xf32> {
  %0 = "stablehlo.gather"(%x, %y) <{slice_sizes = array<i64: 1, 1>,
    dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0],
    start_indices_batching_dims = [1], start_index_map = [1], index_vector_dim = 0>}> : (tensor<2x3xf32>, tensor<1x2x4xi32>) -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}
