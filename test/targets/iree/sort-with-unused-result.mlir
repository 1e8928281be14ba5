// IREE keeps the sorted keys on the stack, which is too small.
func.func @main(%x: tensor<?x?x2xi32>, %y: tensor<?x?x2xi32>) -> tensor<?x?x2xi32> {
  %keys, %0 = "stablehlo.sort"(%x, %y) <{dimension = 1 : i64, is_stable = true}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
    %less = stablehlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<?x?x2xi32>, tensor<?x?x2xi32>) -> (tensor<?x?x2xi32>, tensor<?x?x2xi32>)
  return %0 : tensor<?x?x2xi32>
}
