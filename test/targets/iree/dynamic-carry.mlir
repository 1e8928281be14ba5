// After a trip, IREE still looks for the second value at the offset that it had at first.
func.func @main(%x: tensor<?x?xi32>, %w: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %first = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %last = stablehlo.constant dense<3> : tensor<i32>
  %n, %y, %z = stablehlo.while(%i = %first, %a = %x, %b = %w) : tensor<i32>, tensor<?x?xi32>, tensor<?x?xi32>
  cond {
    %more = stablehlo.compare LT, %i, %last : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %c = stablehlo.add %a, %b : tensor<?x?xi32>
    %d = stablehlo.subtract %b, %a : tensor<?x?xi32>
    stablehlo.return %j, %c, %d : tensor<i32>, tensor<?x?xi32>, tensor<?x?xi32>
  }
  %0 = stablehlo.xor %y, %z : tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}
