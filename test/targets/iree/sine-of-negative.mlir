// IREE is off by a tenth for a small negative number.
// INPUT 0: dense<[-1.0e-6, 1.0e-6]> : tensor<2xf32>
// WANT 0: dense<[-1.0e-6, 1.0e-6]> : tensor<2xf32>
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.sine %x : tensor<2xf32>
  return %0 : tensor<2xf32>
}
