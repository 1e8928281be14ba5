// XLA does not compile a reduction of two float types.
func.func @main(%x: tensor<3xf32>, %y: tensor<3xf16>, %i: tensor<f32>, %j: tensor<f16>) -> (tensor<f32>, tensor<f16>) {
  %0:2 = stablehlo.reduce(%x init: %i), (%y init: %j) across dimensions = [0]
    : (tensor<3xf32>, tensor<3xf16>, tensor<f32>, tensor<f16>) -> (tensor<f32>, tensor<f16>)
    reducer(%a: tensor<f32>, %b: tensor<f32>) (%c: tensor<f16>, %d: tensor<f16>) {
    %high = stablehlo.maximum %a, %b : tensor<f32>
    %low = stablehlo.minimum %c, %d : tensor<f16>
    stablehlo.return %high, %low : tensor<f32>, tensor<f16>
}
  return %0#0, %0#1 : tensor<f32>, tensor<f16>
}
