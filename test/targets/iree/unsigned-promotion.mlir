// IREE extends the sign of unsigned operands.
func.func @main(%x: tensor<2x3xui8>, %y: tensor<3x2xui8>) -> tensor<2x2xi32> {
  %0 = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : (tensor<2x3xui8>, tensor<3x2xui8>) -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}
