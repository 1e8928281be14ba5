// IREE computes exp(y log x), which is NaN for a negative base and for 0 ** 0.
// INPUT 0: dense<[-2.0, -0.5, 0.0, 1.0]> : tensor<4xf32>
// INPUT 1: dense<[3.0, -2.0, 0.0, 0x7F800000]> : tensor<4xf32>
// WANT 0: dense<[-8.0, 4.0, 1.0, 1.0]> : tensor<4xf32>
func.func @main(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.power %x, %y : tensor<4xf32>
  return %0 : tensor<4xf32>
}
