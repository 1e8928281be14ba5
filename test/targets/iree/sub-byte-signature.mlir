// IREE does not compile an argument that ends in half a byte.
// MUST: refuse
func.func @main(%x: tensor<3xi4>) -> tensor<3xi8> {
  %0 = "stablehlo.convert"(%x) : (tensor<3xi4>) -> tensor<3xi8>
  return %0 : tensor<3xi8>
}
