// IREE compares only the real parts.
// INPUT 0: dense<[(1.0, 2.0), (1.0, 5.0)]> : tensor<2xcomplex<f32>>
// INPUT 1: dense<[(1.0, 3.0), (1.0, 4.0)]> : tensor<2xcomplex<f32>>
// WANT 0: dense<[(1.0, 3.0), (1.0, 5.0)]> : tensor<2xcomplex<f32>>
func.func @main(%x: tensor<2xcomplex<f32>>, %y: tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>> {
  %0 = stablehlo.maximum %x, %y : tensor<2xcomplex<f32>>
  return %0 : tensor<2xcomplex<f32>>
}
