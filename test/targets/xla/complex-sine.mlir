// XLA takes the difference of two exponentials, which cancels near the real axis.
// INPUT 0: dense<[(0.0, 1.0e-10), (0.5, -2.0)]> : tensor<2xcomplex<f32>>
// WANT 0: dense<[(0.0, 1.0e-10), (1.8036927, -3.1828694)]> : tensor<2xcomplex<f32>>
func.func @main(%x: tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>> {
  %0 = stablehlo.sine %x : tensor<2xcomplex<f32>>
  return %0 : tensor<2xcomplex<f32>>
}
