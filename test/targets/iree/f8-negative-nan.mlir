// IREE reads the first as -480.
// INPUT 0: dense<[0xFF, 0x7F]> : tensor<2xf8E4M3FN>
func.func @main(%x: tensor<2xf8E4M3FN>) -> tensor<2xf32> {
  %0 = "stablehlo.convert"(%x) : (tensor<2xf8E4M3FN>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
