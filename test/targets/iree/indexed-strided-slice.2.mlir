// IREE does not compile a reverse of a column.
func.func @main(%x: tensor<4x3xf32>) -> tensor<4x1xf32> {
  %s = stablehlo.slice %x [0:4, 0:1] : (tensor<4x3xf32>) -> tensor<4x1xf32>
  %0 = stablehlo.reverse %s, dims = [0] : tensor<4x1xf32>
  return %0 : tensor<4x1xf32>
}
