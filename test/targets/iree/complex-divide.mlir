// IREE squares the parts of the divisor, which overflow or vanish.
// INPUT 0: dense<[(1.0e30, 2.0e30), (1.0e-30, 0.0)]> : tensor<2xcomplex<f32>>
// INPUT 1: dense<[(3.0e30, 4.0e30), (0.0, 1.0e-30)]> : tensor<2xcomplex<f32>>
func.func @main(%x: tensor<2xcomplex<f32>>, %y: tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>> {
  %0 = stablehlo.divide %x, %y : tensor<2xcomplex<f32>>
  return %0 : tensor<2xcomplex<f32>>
}
