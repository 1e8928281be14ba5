// IREE does not compile this op.
// MUST: refuse
func.func @main(%x: tensor<4xf32>, %y: tensor<i32>) -> tensor<?xf32> {
  %0 = "stablehlo.set_dimension_size"(%x, %y) <{dimension = 0 : i64}> : (tensor<4xf32>, tensor<i32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
