// IREE drops the result that it knows, and then takes the wrong one.
// INPUT 0: dense<2.5> : tensor<f32>
// INPUT 1: dense<3.0> : tensor<f32>
func.func @main(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %ten = stablehlo.constant dense<10.0> : tensor<f32>
  %one = stablehlo.constant dense<1.0> : tensor<f32>
  %w:2 = stablehlo.while(%step = %x, %sum = %y) : tensor<f32>, tensor<f32>
  cond {
    %go = stablehlo.compare LT, %sum, %ten : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %next = stablehlo.add %sum, %step : tensor<f32>
    stablehlo.return %one, %next : tensor<f32>, tensor<f32>
}
  %0 = stablehlo.negate %w#1 : tensor<f32>
  return %0 : tensor<f32>
}
