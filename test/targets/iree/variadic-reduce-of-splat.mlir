// IREE takes in the repeated constant only once.
func.func @main(%x: tensor<4xi32>) -> (tensor<i32>, tensor<i32>) {
  %twos = stablehlo.constant dense<2> : tensor<4xi32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.reduce(%twos init: %one), (%x init: %one) across dimensions = [0]
    : (tensor<4xi32>, tensor<4xi32>, tensor<i32>, tensor<i32>) -> (tensor<i32>, tensor<i32>)
    reducer(%a: tensor<i32>, %b: tensor<i32>) (%c: tensor<i32>, %d: tensor<i32>) {
    %product = stablehlo.multiply %a, %b : tensor<i32>
    %most = stablehlo.maximum %c, %d : tensor<i32>
    stablehlo.return %product, %most : tensor<i32>, tensor<i32>
}
  return %0#0, %0#1 : tensor<i32>, tensor<i32>
}
