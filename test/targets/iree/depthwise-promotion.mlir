// IREE collapses the result to the operands' type.
func.func @main(%x: tensor<1x3x2xi8>, %k: tensor<1x1x2xi8>) -> tensor<1x3x2xi32> {
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x3x2xi8>, tensor<1x1x2xi8>) -> tensor<1x3x2xi32>
  return %0 : tensor<1x3x2xi32>
}
