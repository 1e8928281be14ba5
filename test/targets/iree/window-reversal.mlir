// IREE ignores the reversal of a depthwise convolution.
func.func @main(%x: tensor<1x4x2xf32>, %y: tensor<2x1x2xf32>) -> tensor<1x3x2xf32> {
  %0 = stablehlo.convolution(%x, %y) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
    window = {reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 2 : i64}
    : (tensor<1x4x2xf32>, tensor<2x1x2xf32>) -> tensor<1x3x2xf32>
  return %0 : tensor<1x3x2xf32>
}
