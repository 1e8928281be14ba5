// IREE reduces the angle in f32, so a large one gives a wrong sine or an infinity.
// INPUT 0: dense<[1.0e4, 8388609.0, 1.0e30, -1.0e-10]> : tensor<4xf32>
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.sine %x : tensor<4xf32>
  return %0 : tensor<4xf32>
}
