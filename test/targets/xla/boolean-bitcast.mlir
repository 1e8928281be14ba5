// XLA takes a boolean for a whole byte, and gives a result of another shape.
// INPUT 0: dense<[5, -128]> : tensor<2xi8>
func.func @main(%x: tensor<2xi8>) -> tensor<2x8xi1> {
  %0 = stablehlo.bitcast_convert %x : (tensor<2xi8>) -> tensor<2x8xi1>
  return %0 : tensor<2x8xi1>
}
