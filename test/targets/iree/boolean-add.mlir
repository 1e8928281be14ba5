// IREE adds booleans modulo 2, so true + true is false.
// INPUT 0: dense<[true, true]> : tensor<2xi1>
// INPUT 1: dense<[true, false]> : tensor<2xi1>
func.func @main(%x: tensor<2xi1>, %y: tensor<2xi1>) -> tensor<2xi1> {
  %0 = stablehlo.add %x, %y : tensor<2xi1>
  return %0 : tensor<2xi1>
}
