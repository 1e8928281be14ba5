// IREE cannot link tanh in double precision.
// INPUT 0: dense<[1.0e-20, -0.5, 1.0e30]> : tensor<3xf64>
func.func @main(%x: tensor<3xf64>) -> tensor<3xf64> {
  %0 = stablehlo.tanh %x : tensor<3xf64>
  return %0 : tensor<3xf64>
}
