// IREE does not compile this op.
func.func @main(%x: tensor<1x?x2xf32>, %k: tensor<2x2x3xf32>) -> tensor<1x?x3xf32> {
  %n0 = stablehlo.get_dimension_size %x, dim = 1 : (tensor<1x?x2xf32>) -> tensor<i32>
  %n = stablehlo.reshape %n0 : (tensor<i32>) -> tensor<1xi32>
  %zero = stablehlo.constant dense<0> : tensor<1xi32>
  %edges = stablehlo.concatenate %n, %zero, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %padding = stablehlo.reshape %edges : (tensor<2xi32>) -> tensor<1x2xi32>
  %0 = "stablehlo.dynamic_conv"(%x, %k, %padding) <{batch_group_count = 1 : i64, feature_group_count = 1 : i64,
    dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>}> : (tensor<1x?x2xf32>, tensor<2x2x3xf32>, tensor<1x2xi32>) -> tensor<1x?x3xf32>
  return %0 : tensor<1x?x3xf32>
}
