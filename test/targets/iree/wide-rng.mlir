// IREE cannot compile an rng of integers.
// INPUT 0: dense<3> : tensor<i32>
// INPUT 1: dense<10> : tensor<i32>
// WANT 0: dense<true> : tensor<1000xi1>
func.func @main(%a: tensor<i32>, %b: tensor<i32>) -> tensor<1000xi1> {
  %shape = stablehlo.constant dense<1000> : tensor<1xi64>
  %0 = stablehlo.rng %a, %b, %shape, distribution = UNIFORM : (tensor<i32>, tensor<i32>, tensor<1xi64>) -> tensor<1000xi32>
  %inside = stablehlo.clamp %a, %0, %b : (tensor<i32>, tensor<1000xi32>, tensor<i32>) -> tensor<1000xi32>
  %end = stablehlo.broadcast_in_dim %b, dims = [] : (tensor<i32>) -> tensor<1000xi32>
  %same = stablehlo.compare EQ, %0, %inside : (tensor<1000xi32>, tensor<1000xi32>) -> tensor<1000xi1>
  %below = stablehlo.compare LT, %0, %end : (tensor<1000xi32>, tensor<1000xi32>) -> tensor<1000xi1>
  %1 = stablehlo.and %same, %below : tensor<1000xi1>
  return %1 : tensor<1000xi1>
}
