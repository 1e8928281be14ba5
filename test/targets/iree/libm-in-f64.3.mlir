// IREE cannot link tan in double precision.
// INPUT 0: dense<[0.5, -10.0, 1.0e30]> : tensor<3xf64>
func.func @main(%x: tensor<3xf64>) -> tensor<3xf64> {
  %0 = stablehlo.tan %x : tensor<3xf64>
  return %0 : tensor<3xf64>
}
