// IREE does not compile a convert from f8 to f16.
func.func @main(%x: tensor<6xf8E4M3FN>) -> tensor<6xf16> {
  %0 = "stablehlo.convert"(%x) : (tensor<6xf8E4M3FN>) -> tensor<6xf16>
  return %0 : tensor<6xf16>
}
