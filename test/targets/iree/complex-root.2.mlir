// IREE has no cbrt of complex numbers.
// INPUT 0: dense<[(0.5, -2.0), (-3.0, 0.25)]> : tensor<2xcomplex<f32>>
func.func @main(%x: tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>> {
  %0 = stablehlo.cbrt %x : tensor<2xcomplex<f32>>
  return %0 : tensor<2xcomplex<f32>>
}
