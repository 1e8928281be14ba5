// IREE does not compile this op.
func.func @main(%x: tensor<?x4xui8>) -> tensor<2x?x2xui8> {
  %n0 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x4xui8>) -> tensor<i32>
  %n = stablehlo.reshape %n0 : (tensor<i32>) -> tensor<1xi32>
  %two = stablehlo.constant dense<2> : tensor<1xi32>
  %shape = stablehlo.concatenate %two, %n, %two, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
  %0 = stablehlo.dynamic_reshape %x, %shape : (tensor<?x4xui8>, tensor<3xi32>) -> tensor<2x?x2xui8>
  return %0 : tensor<2x?x2xui8>
}
