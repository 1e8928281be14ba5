// IREE does not compile two of these that start from the same fill.
func.func @main(%x: tensor<2x3xf64>, %y: tensor<2x3xf64>) -> (tensor<2x4xf64>, tensor<2x4xf64>) {
  %c = stablehlo.constant dense<0.1> : tensor<f64>
  %0 = stablehlo.pad %x, %c, low = [0, 1], high = [0, 0], interior = [0, 0]
    : (tensor<2x3xf64>, tensor<f64>) -> tensor<2x4xf64>
  %1 = stablehlo.pad %y, %c, low = [0, 1], high = [0, 0], interior = [0, 0]
    : (tensor<2x3xf64>, tensor<f64>) -> tensor<2x4xf64>
  return %0, %1 : tensor<2x4xf64>, tensor<2x4xf64>
}
