// IREE does not compile a reverse of unsigned integers.
func.func @main(%x: tensor<4xui8>) -> tensor<4xui8> {
  %0 = "stablehlo.reverse"(%x) <{dimensions = array<i64: 0>}> : (tensor<4xui8>) -> tensor<4xui8>
  return %0 : tensor<4xui8>
}
