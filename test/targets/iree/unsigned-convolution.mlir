// IREE crashes on a grouped convolution with a constant kernel.
func.func @main(%x: tensor<3x3x1xui32>) -> tensor<1x3x6xui32> {
  %k = stablehlo.constant dense<4> : tensor<2x6x1xui32>
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [f, b, 0]x[0, o, i]->[0, b, f],
    window = {pad = [[0, 1]]} {batch_group_count = 1 : i64, feature_group_count = 3 : i64}
    : (tensor<3x3x1xui32>, tensor<2x6x1xui32>) -> tensor<1x3x6xui32>
  return %0 : tensor<1x3x6xui32>
}
