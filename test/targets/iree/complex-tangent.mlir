// IREE cannot link tanh of complex numbers in double precision.
// INPUT 0: dense<[(0.5, -2.0), (-3.0, 0.25)]> : tensor<2xcomplex<f64>>
func.func @main(%x: tensor<2xcomplex<f64>>) -> tensor<2xcomplex<f64>> {
  %0 = stablehlo.tanh %x : tensor<2xcomplex<f64>>
  return %0 : tensor<2xcomplex<f64>>
}
