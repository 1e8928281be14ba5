// IREE gives the lowest integer for NaN and for a float that is too large, where XLA gives 0 and
// saturates.
// INPUT 0: dense<[3.0e9, -3.0e9, 0x7FC00000, -2.5]> : tensor<4xf32>
// WANT 0: dense<[2147483647, -2147483648, 0, -2]> : tensor<4xi32>
func.func @main(%x: tensor<4xf32>) -> tensor<4xi32> {
  %0 = stablehlo.convert %x : (tensor<4xf32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}
