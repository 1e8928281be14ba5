// IREE turns the product into a select, which loses the NaN.
// INPUT 0: dense<[0x7FC00000, 2.0]> : tensor<2xf32>
// INPUT 1: dense<[false, true]> : tensor<2xi1>
func.func @main(%x: tensor<2xf32>, %y: tensor<2xi1>) -> tensor<2xf32> {
  %m = stablehlo.convert %y : (tensor<2xi1>) -> tensor<2xf32>
  %0 = stablehlo.multiply %x, %m : tensor<2xf32>
  return %0 : tensor<2xf32>
}
