// Inside a counted loop, IREE cannot tell the shape of the result.
func.func @main(%x: tensor<?xi32>) -> tensor<?xi32> {
  %first = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %last = stablehlo.constant dense<3> : tensor<i32>
  %n, %0 = stablehlo.while(%i = %first, %a = %x) : tensor<i32>, tensor<?xi32>
  cond {
    %more = stablehlo.compare LT, %i, %last : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %b = "stablehlo.case"(%i) ({
      %c = stablehlo.reverse %a, dims = [0] : tensor<?xi32>
      stablehlo.return %c : tensor<?xi32>
    }, {
      %c = stablehlo.add %a, %x : tensor<?xi32>
      stablehlo.return %c : tensor<?xi32>
    }) : (tensor<i32>) -> tensor<?xi32>
    %d = stablehlo.multiply %b, %b : tensor<?xi32>
    stablehlo.return %j, %d : tensor<i32>, tensor<?xi32>
  }
  return %0 : tensor<?xi32>
}
