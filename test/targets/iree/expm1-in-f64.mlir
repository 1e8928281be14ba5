// IREE computes exp(x) - 1, which cancels near zero.
// INPUT 0: dense<[1.0e-20, -1.0e-15, 2.0]> : tensor<3xf64>
func.func @main(%x: tensor<3xf64>) -> tensor<3xf64> {
  %0 = stablehlo.exponential_minus_one %x : tensor<3xf64>
  return %0 : tensor<3xf64>
}
