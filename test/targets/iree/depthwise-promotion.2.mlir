// IREE drops the converts, and then collapses the result to the operands' type.
func.func @main(%x: tensor<1x3x2xbf16>, %k: tensor<1x1x2xbf16>) -> tensor<1x3x2xf32> {
  %a = stablehlo.convert %x : (tensor<1x3x2xbf16>) -> tensor<1x3x2xf32>
  %b = stablehlo.convert %k : (tensor<1x1x2xbf16>) -> tensor<1x1x2xf32>
  %0 = stablehlo.convolution(%a, %b) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x3x2xf32>, tensor<1x1x2xf32>) -> tensor<1x3x2xf32>
  return %0 : tensor<1x3x2xf32>
}
