// IREE does not compile this.
func.func @main(%x: tensor<?x4xf32>, %u: tensor<?x2xf32>, %i: tensor<i32>) -> tensor<?x4xf32> {
  %0 = stablehlo.dynamic_update_slice %x, %u, %i, %i : (tensor<?x4xf32>, tensor<?x2xf32>, tensor<i32>, tensor<i32>) -> tensor<?x4xf32>
  return %0 : tensor<?x4xf32>
}
