// IREE cannot link remainder in double precision.
// INPUT 0: dense<[5.5, -1.0e300, 1.0]> : tensor<3xf64>
// INPUT 1: dense<[2.0, 0.7, -3.0]> : tensor<3xf64>
func.func @main(%x: tensor<3xf64>, %y: tensor<3xf64>) -> tensor<3xf64> {
  %0 = stablehlo.remainder %x, %y : tensor<3xf64>
  return %0 : tensor<3xf64>
}
