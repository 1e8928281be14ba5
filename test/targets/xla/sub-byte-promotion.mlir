// XLA takes the widened operand for a packed one, and does not compile.
func.func @main(%x: tensor<1x4x2xi4>, %y: tensor<2x2x2xi4>) -> tensor<1x3x2xi16> {
  %0 = stablehlo.convolution(%x, %y) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
    window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
    : (tensor<1x4x2xi4>, tensor<2x2x2xi4>) -> tensor<1x3x2xi16>
  return %0 : tensor<1x3x2xi16>
}
