// IREE merges the two into a slice of a rank that it cannot have.
func.func @main(%x: tensor<3xf32>) -> (tensor<1x1xf32>, tensor<1x1xf32>) {
  %y = stablehlo.abs %x : tensor<3xf32>
  %part = stablehlo.slice %y [1:2] : (tensor<3xf32>) -> tensor<1xf32>
  %0 = stablehlo.reshape %part : (tensor<1xf32>) -> tensor<1x1xf32>
  %1 = stablehlo.negate %0 : tensor<1x1xf32>
  return %0, %1 : tensor<1x1xf32>, tensor<1x1xf32>
}
