// IREE has no square root of these.
func.func @main(%x: tensor<4xf8E5M2>) -> tensor<4xf8E5M2> {
  %0 = "stablehlo.sqrt"(%x) : (tensor<4xf8E5M2>) -> tensor<4xf8E5M2>
  return %0 : tensor<4xf8E5M2>
}
