// IREE drops the convert, and reads true as -1.
func.func @main(%x: tensor<2x3xi1>, %y: tensor<2x3xf32>) -> tensor<2xf32> {
  %p = stablehlo.convert %x : (tensor<2x3xi1>) -> tensor<2x3xf32>
  %0 = stablehlo.dot_general %p, %y, batching_dims = [0] x [0], contracting_dims = [1] x [1]
    : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
