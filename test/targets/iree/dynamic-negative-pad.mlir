// IREE does not compile this.
func.func @main(%x: tensor<?x4xf32>, %v: tensor<f32>) -> tensor<?x3xf32> {
  %0 = stablehlo.pad %x, %v, low = [1, -1], high = [-1, 0], interior = [1, 0] : (tensor<?x4xf32>, tensor<f32>) -> tensor<?x3xf32>
  return %0 : tensor<?x3xf32>
}
