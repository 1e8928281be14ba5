// IREE does not compile a tensor that ends in half a byte.
func.func @main(%x: tensor<3xi8>) -> tensor<3xi8> {
  %n = stablehlo.convert %x : (tensor<3xi8>) -> tensor<3xi4>
  %s = stablehlo.slice %n [0:3] : (tensor<3xi4>) -> tensor<3xi4>
  %r = stablehlo.reverse %s, dims = [0] : tensor<3xi4>
  %0 = stablehlo.convert %r : (tensor<3xi4>) -> tensor<3xi8>
  return %0 : tensor<3xi8>
}
