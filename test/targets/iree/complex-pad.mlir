// IREE crashes on a pad of complex numbers.
func.func @main(%x: tensor<2xcomplex<f32>>) -> tensor<3xcomplex<f32>> {
  %c = stablehlo.constant dense<(3.0, 4.0)> : tensor<complex<f32>>
  %0 = stablehlo.pad %x, %c, low = [1], high = [0], interior = [0]
    : (tensor<2xcomplex<f32>>, tensor<complex<f32>>) -> tensor<3xcomplex<f32>>
  return %0 : tensor<3xcomplex<f32>>
}
