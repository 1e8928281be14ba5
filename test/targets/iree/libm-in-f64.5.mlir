// IREE cannot link atan2 in double precision.
// INPUT 0: dense<[0.0, -1.0, 3.0]> : tensor<3xf64>
// INPUT 1: dense<[0.0, -2.0, 0.5]> : tensor<3xf64>
func.func @main(%x: tensor<3xf64>, %y: tensor<3xf64>) -> tensor<3xf64> {
  %0 = stablehlo.atan2 %x, %y : tensor<3xf64>
  return %0 : tensor<3xf64>
}
