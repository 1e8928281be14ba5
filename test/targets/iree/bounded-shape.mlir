// IREE does not compile a gather with a bounded number of indices.
// MUST: refuse
func.func @main(%x: tensor<8x2xf32>, %y: tensor<?x1xi32, #stablehlo.bounds<4, ?>>) -> tensor<?x2xf32, #stablehlo.bounds<4, ?>> {
  %0 = "stablehlo.gather"(%x, %y) <{slice_sizes = array<i64: 1, 2>,
    dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
    start_index_map = [0], index_vector_dim = 1>}> : (tensor<8x2xf32>, tensor<?x1xi32, #stablehlo.bounds<4, ?>>) -> tensor<?x2xf32, #stablehlo.bounds<4, ?>>
  return %0 : tensor<?x2xf32, #stablehlo.bounds<4, ?>>
}
