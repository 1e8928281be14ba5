// XLA ignores the sign of a zero on the negative axis.
// INPUT 0: dense<[(-4.0, -0.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>
// WANT 0: dense<[(0.0, -2.0), (2.0, 1.0)]> : tensor<2xcomplex<f32>>
func.func @main(%x: tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>> {
  %0 = stablehlo.sqrt %x : tensor<2xcomplex<f32>>
  return %0 : tensor<2xcomplex<f32>>
}
