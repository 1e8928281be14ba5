// IREE takes the sort and its slices for a top-k, which then has other types.
func.func @main(%x: tensor<5xi32>) -> (tensor<1xi32>, tensor<1xi32>) {
  %i = stablehlo.iota dim = 0 : tensor<5xi32>
  %s:2 = "stablehlo.sort"(%x, %i) <{dimension = 0 : i64, is_stable = true}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
    %p = stablehlo.compare GT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  }) : (tensor<5xi32>, tensor<5xi32>) -> (tensor<5xi32>, tensor<5xi32>)
  %0 = stablehlo.slice %s#0 [2:3] : (tensor<5xi32>) -> tensor<1xi32>
  %1 = stablehlo.slice %s#1 [2:3] : (tensor<5xi32>) -> tensor<1xi32>
  return %0, %1 : tensor<1xi32>, tensor<1xi32>
}
