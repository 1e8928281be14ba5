// IREE crashes as it looks for the iota of a top-k.
func.func @main(%x: tensor<3xi32>, %y: tensor<i32>) -> (tensor<3xi32>, tensor<3xi32>) {
  %ys = stablehlo.broadcast_in_dim %y, dims = [] : (tensor<i32>) -> tensor<3xi32>
  %0:2 = "stablehlo.sort"(%x, %ys) <{dimension = 0 : i64, is_stable = true}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
    %p = stablehlo.compare GT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  }) : (tensor<3xi32>, tensor<3xi32>) -> (tensor<3xi32>, tensor<3xi32>)
  return %0#0, %0#1 : tensor<3xi32>, tensor<3xi32>
}
