// IREE keeps a loop's counter out of tensors, and then fails to convert it.
func.func @main(%x: tensor<ui32>) -> tensor<ui32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %three = stablehlo.constant dense<3> : tensor<i32>
  %w:2 = stablehlo.while(%i = %zero, %sum = %x) : tensor<i32>, tensor<ui32>
  cond {
    %more = stablehlo.compare LT, %i, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %u = stablehlo.convert %i : (tensor<i32>) -> tensor<ui32>
    %next = stablehlo.add %sum, %u : tensor<ui32>
    stablehlo.return %j, %next : tensor<i32>, tensor<ui32>
}
  return %w#1 : tensor<ui32>
}
