// IREE reads a large unsigned index as a negative one.
func.func @main(%x: tensor<4xf32>, %y: tensor<2xf32>, %z: tensor<ui64>) -> tensor<4xf32> {
  %0 = "stablehlo.dynamic_update_slice"(%x, %y, %z) : (tensor<4xf32>, tensor<2xf32>, tensor<ui64>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
