// IREE does not compile a bitcast between complex types.
func.func @main(%x: tensor<3x2xcomplex<f32>>) -> tensor<3xcomplex<f64>> {
  %0 = "stablehlo.bitcast_convert"(%x) : (tensor<3x2xcomplex<f32>>) -> tensor<3xcomplex<f64>>
  return %0 : tensor<3xcomplex<f64>>
}
