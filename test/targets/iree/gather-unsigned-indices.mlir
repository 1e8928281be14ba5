// IREE reads an index whose high bit is set as negative.
func.func @main(%x: tensor<3x3xf32>, %y: tensor<4x1xui64>) -> tensor<4x2xf32> {
  %0 = "stablehlo.gather"(%x, %y) <{slice_sizes = array<i64: 1, 2>,
    dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
    start_index_map = [0], index_vector_dim = 1>}> : (tensor<3x3xf32>, tensor<4x1xui64>) -> tensor<4x2xf32>
  return %0 : tensor<4x2xf32>
}
