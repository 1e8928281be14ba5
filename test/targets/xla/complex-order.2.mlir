// XLA cannot compile this comparison, nor can the interpreter run it.
// INPUT 0: dense<[(1.0, 2.0), (1.0, 5.0), (0.0, 9.0)]> : tensor<3xcomplex<f32>>
// INPUT 1: dense<[(1.0, 3.0), (1.0, 4.0), (1.0, 0.0)]> : tensor<3xcomplex<f32>>
// WANT 0: dense<[true, false, true]> : tensor<3xi1>
// TAKEN BY: jaxlib 0.10
func.func @main(%x: tensor<3xcomplex<f32>>, %y: tensor<3xcomplex<f32>>) -> tensor<3xi1> {
  %0 = stablehlo.compare LT, %x, %y : (tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>) -> tensor<3xi1>
  return %0 : tensor<3xi1>
}
