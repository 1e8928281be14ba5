// IREE cannot link atan2 of complex numbers in double precision.
// INPUT 0: dense<[(0.5, -2.0), (-3.0, 0.25)]> : tensor<2xcomplex<f64>>
// INPUT 1: dense<[(1.5, 0.5), (2.0, -1.0)]> : tensor<2xcomplex<f64>>
func.func @main(%x: tensor<2xcomplex<f64>>, %y: tensor<2xcomplex<f64>>) -> tensor<2xcomplex<f64>> {
  %0 = stablehlo.atan2 %x, %y : tensor<2xcomplex<f64>>
  return %0 : tensor<2xcomplex<f64>>
}
