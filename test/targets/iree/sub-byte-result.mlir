// IREE does not compile a store of part of a vector of nibbles.
func.func @main(%x: tensor<5x6xi8>) -> tensor<5x6xi4> {
  %0 = "stablehlo.convert"(%x) : (tensor<5x6xi8>) -> tensor<5x6xi4>
  return %0 : tensor<5x6xi4>
}
