// IREE does not compile this op.
// MUST: refuse
func.func @main(%x: tensor<?x4xf32>, %y: tensor<1xi32>) -> tensor<?xf32> {
  %0 = "stablehlo.dynamic_reshape"(%x, %y) : (tensor<?x4xf32>, tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
