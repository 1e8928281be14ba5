// IREE cannot link cosine in double precision.
// INPUT 0: dense<[0.0, -10.0, 1.0e30]> : tensor<3xf64>
func.func @main(%x: tensor<3xf64>) -> tensor<3xf64> {
  %0 = stablehlo.cosine %x : tensor<3xf64>
  return %0 : tensor<3xf64>
}
