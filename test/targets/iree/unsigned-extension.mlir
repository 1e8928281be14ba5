// IREE drops the convert, and reads true as -1.
func.func @main(%x: tensor<2x2xi1>, %y: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %p = stablehlo.convert %x : (tensor<2x2xi1>) -> tensor<2x2xf32>
  %0 = stablehlo.dot_general %p, %y, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}
