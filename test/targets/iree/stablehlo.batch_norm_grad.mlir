// IREE does not compile batch_norm_grad.
func.func @main(%x: tensor<3x2xf32>, %s: tensor<2xf32>, %g: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %v = stablehlo.multiply %s, %s : tensor<2xf32>
  %0:3 = "stablehlo.batch_norm_grad"(%x, %s, %s, %v, %g) <{epsilon = 0.5 : f32, feature_index = 1 : i64}>
    : (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<3x2xf32>)
    -> (tensor<3x2xf32>, tensor<2xf32>, tensor<2xf32>)
  return %0#0 : tensor<3x2xf32>
}
