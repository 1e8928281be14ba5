// IREE merges the two pads, and forgets the holes.
func.func @main(%x: tensor<2x2xf32>) -> tensor<3x5xf32> {
  %c = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.pad %x, %c, low = [0, 0], high = [0, 2], interior = [0, 1]
    : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x5xf32>
  %1 = stablehlo.pad %0, %c, low = [1, 0], high = [0, 0], interior = [0, 0]
    : (tensor<2x5xf32>, tensor<f32>) -> tensor<3x5xf32>
  return %1 : tensor<3x5xf32>
}
