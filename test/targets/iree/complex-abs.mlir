// IREE squares the parts, which overflow or vanish.
// INPUT 0: dense<[(3.0e30, 4.0e30), (3.0e-30, 4.0e-30)]> : tensor<2xcomplex<f32>>
func.func @main(%x: tensor<2xcomplex<f32>>) -> tensor<2xf32> {
  %0 = stablehlo.abs %x : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
