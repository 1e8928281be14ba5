// IREE gives NaN for an infinity.
// INPUT 0: dense<[0x7F800000, 0xFF800000, -8.0]> : tensor<3xf32>
func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %0 = stablehlo.cbrt %x : tensor<3xf32>
  return %0 : tensor<3xf32>
}
