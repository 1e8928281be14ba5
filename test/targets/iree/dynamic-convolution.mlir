// IREE does not compile this.
func.func @main(%x: tensor<2x4x?xf32>, %k: tensor<6x2x2xf32>) -> tensor<2x6x?xf32> {
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {stride = [2], pad = [[1, 2]], rhs_dilate = [2]} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<2x4x?xf32>, tensor<6x2x2xf32>) -> tensor<2x6x?xf32>
  return %0 : tensor<2x6x?xf32>
}
