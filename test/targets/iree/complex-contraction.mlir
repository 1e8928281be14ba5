// IREE does not compile a batched complex dot with a wider result.
func.func @main(%x: tensor<2x4x2xcomplex<f32>>, %y: tensor<2x4x2xcomplex<f32>>) -> tensor<4x2x2xcomplex<f64>> {
  %0 = stablehlo.dot_general %x, %y, batching_dims = [1] x [1], contracting_dims = [2] x [0]
    : (tensor<2x4x2xcomplex<f32>>, tensor<2x4x2xcomplex<f32>>) -> tensor<4x2x2xcomplex<f64>>
  return %0 : tensor<4x2x2xcomplex<f64>>
}
