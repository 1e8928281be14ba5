// IREE turns only the smallest constant powers into products, and gives NaN for this one.
// INPUT 0: dense<[-2.0, 3.0]> : tensor<2xf32>
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = stablehlo.constant dense<4.0> : tensor<2xf32>
  %0 = stablehlo.power %x, %y : tensor<2xf32>
  return %0 : tensor<2xf32>
}
