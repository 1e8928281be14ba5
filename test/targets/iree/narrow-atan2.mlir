// IREE gives NaN at the origin, and the wrong sign beside the negative axis.
// INPUT 0: dense<[0.0, -0.0, -3.0]> : tensor<3xf32>
// INPUT 1: dense<[0.0, -2.5, 0xFF800000]> : tensor<3xf32>
// WANT 0: dense<[0.0, -3.1415927, -3.1415927]> : tensor<3xf32>
func.func @main(%x: tensor<3xf32>, %y: tensor<3xf32>) -> tensor<3xf32> {
  %0 = stablehlo.atan2 %x, %y : tensor<3xf32>
  return %0 : tensor<3xf32>
}
