// IREE frees the buffer of the first result while the loop runs.
func.func @main(%x: tensor<3xf32>, %y: tensor<3xf32>) -> (tensor<3xf32>, tensor<i32>, tensor<3xf32>) {
  %2 = stablehlo.negate %x : tensor<3xf32>
  %3 = stablehlo.abs %y : tensor<3xf32>
  %c = stablehlo.constant dense<4> : tensor<i32>
  %c_0 = stablehlo.constant dense<-2> : tensor<i32>
  %c_1 = stablehlo.constant dense<2> : tensor<i32>
  %4:2 = stablehlo.while(%i = %c_0, %v = %2) : tensor<i32>, tensor<3xf32>
  cond {
    %5 = stablehlo.compare LE, %i, %c : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %5 : tensor<i1>
  } do {
    %5 = stablehlo.add %i, %c_1 : tensor<i32>
    %6 = stablehlo.add %v, %3 : tensor<3xf32>
    stablehlo.return %5, %6 : tensor<i32>, tensor<3xf32>
  }
  return %3, %4#0, %4#1 : tensor<3xf32>, tensor<i32>, tensor<3xf32>
}
