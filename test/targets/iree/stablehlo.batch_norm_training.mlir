// IREE takes the variance as a difference of means, which cancels.
// INPUT 0: dense<[[10001.0], [10003.0]]> : tensor<2x1xf32>
// INPUT 1: dense<1.0> : tensor<1xf32>
// WANT 0: dense<1.0> : tensor<1xf32>
func.func @main(%x: tensor<2x1xf32>, %s: tensor<1xf32>) -> tensor<1xf32> {
  %0:3 = "stablehlo.batch_norm_training"(%x, %s, %s) <{epsilon = 0.5 : f32, feature_index = 1 : i64}>
    : (tensor<2x1xf32>, tensor<1xf32>, tensor<1xf32>) -> (tensor<2x1xf32>, tensor<1xf32>, tensor<1xf32>)
  return %0#2 : tensor<1xf32>
}
