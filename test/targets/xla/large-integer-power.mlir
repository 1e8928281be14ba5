// XLA reads only the six lowest bits of the exponent.
// INPUT 0: dense<[2, 3, -1]> : tensor<3xi32>
// INPUT 1: dense<[64, 100, -3]> : tensor<3xi32>
func.func @main(%x: tensor<3xi32>, %y: tensor<3xi32>) -> tensor<3xi32> {
  %0 = stablehlo.power %x, %y : tensor<3xi32>
  return %0 : tensor<3xi32>
}
