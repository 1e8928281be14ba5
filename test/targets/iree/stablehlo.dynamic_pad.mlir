// IREE does not compile this op.
// MUST: refuse
func.func @main(%x: tensor<?xf32>, %y: tensor<f32>, %z: tensor<1xi32>) -> tensor<?xf32> {
  %0 = "stablehlo.dynamic_pad"(%x, %y, %z, %z, %z) : (tensor<?xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
