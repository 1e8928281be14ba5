// IREE takes an unsigned exponent whose high bit is set for a negative one.
// INPUT 0: dense<[3, 7]> : tensor<2xui8>
// INPUT 1: dense<[255, 128]> : tensor<2xui8>
func.func @main(%x: tensor<2xui8>, %y: tensor<2xui8>) -> tensor<2xui8> {
  %0 = stablehlo.power %x, %y : tensor<2xui8>
  return %0 : tensor<2xui8>
}
