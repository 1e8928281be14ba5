// IREE makes a static reshape for a product with one column.
func.func @main(%x: tensor<?x4xf32>, %y: tensor<4x1xf32>) -> tensor<?x1xf32> {
  %0 = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : (tensor<?x4xf32>, tensor<4x1xf32>) -> tensor<?x1xf32>
  return %0 : tensor<?x1xf32>
}
