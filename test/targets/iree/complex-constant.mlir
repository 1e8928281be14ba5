// IREE has no way to fill a buffer with elements of 128 bits.
func.func @main() -> tensor<3xcomplex<f64>> {
  %0 = stablehlo.constant dense<(1.0, 2.0)> : tensor<3xcomplex<f64>>
  return %0 : tensor<3xcomplex<f64>>
}
