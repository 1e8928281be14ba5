// IREE computes an fft only in single precision.
func.func @main(%x: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %0 = "stablehlo.fft"(%x) <{fft_type = #stablehlo<fft_type FFT>, fft_length = array<i64: 8>}> : (tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}
