// IREE cannot compile cbrt in double precision.
// INPUT 0: dense<[0.0, -27.0, 1.0e300]> : tensor<3xf64>
func.func @main(%x: tensor<3xf64>) -> tensor<3xf64> {
  %0 = stablehlo.cbrt %x : tensor<3xf64>
  return %0 : tensor<3xf64>
}
