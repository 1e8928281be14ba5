// IREE does not compile a reverse of a column.
func.func @main(%x: tensor<1x2x2xf32>) -> tensor<1x2x1xf32> {
  %s = stablehlo.slice %x [0:1, 0:2, 0:1] : (tensor<1x2x2xf32>) -> tensor<1x2x1xf32>
  %r = stablehlo.reverse %s, dims = [1] : tensor<1x2x1xf32>
  %0 = stablehlo.abs %r : tensor<1x2x1xf32>
  return %0 : tensor<1x2x1xf32>
}
