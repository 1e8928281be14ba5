// IREE does not compile a reverse of a strided slice.
func.func @main(%x: tensor<4x3xf32>) -> tensor<4x2xf32> {
  %s = stablehlo.slice %x [0:4, 0:3:2] : (tensor<4x3xf32>) -> tensor<4x2xf32>
  %0 = stablehlo.reverse %s, dims = [0] : tensor<4x2xf32>
  return %0 : tensor<4x2xf32>
}
