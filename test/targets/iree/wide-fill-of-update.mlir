// IREE does not compile two of these that start from the same fill.
func.func @main(%x: tensor<2x3xf64>, %y: tensor<2x3xf64>) -> (tensor<2x4xf64>, tensor<2x4xf64>) {
  %c = stablehlo.constant dense<0.1> : tensor<2x4xf64>
  %i = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.dynamic_update_slice %c, %x, %i, %i
    : (tensor<2x4xf64>, tensor<2x3xf64>, tensor<i32>, tensor<i32>) -> tensor<2x4xf64>
  %1 = stablehlo.dynamic_update_slice %c, %y, %i, %i
    : (tensor<2x4xf64>, tensor<2x3xf64>, tensor<i32>, tensor<i32>) -> tensor<2x4xf64>
  return %0, %1 : tensor<2x4xf64>, tensor<2x4xf64>
}
