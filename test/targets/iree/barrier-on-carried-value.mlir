// IREE never computes the value that the second loop starts from, as a barrier is all that reads
// it.
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %three = stablehlo.constant dense<3> : tensor<i32>
  %a:2 = stablehlo.while(%i = %zero, %v = %x) : tensor<i32>, tensor<4xf32>
  cond {
    %more = stablehlo.compare LT, %i, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %w = stablehlo.tanh %v : tensor<4xf32>
    stablehlo.return %j, %w : tensor<i32>, tensor<4xf32>
}
  %start = stablehlo.add %a#1, %a#1 : tensor<4xf32>
  %b:3 = stablehlo.while(%i = %zero, %v = %start, %sum = %x) : tensor<i32>, tensor<4xf32>, tensor<4xf32>
  cond {
    %more = stablehlo.compare LT, %i, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %held = stablehlo.optimization_barrier %v : tensor<4xf32>
    %w = stablehlo.multiply %held, %x : tensor<4xf32>
    %total = stablehlo.add %sum, %w : tensor<4xf32>
    stablehlo.return %j, %w, %total : tensor<i32>, tensor<4xf32>, tensor<4xf32>
}
  return %b#2 : tensor<4xf32>
}
