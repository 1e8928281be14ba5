// IREE drops the init value.
func.func @main(%x: tensor<4xi32>, %y: tensor<i32>) -> tensor<4xi32> {
  %0 = "stablehlo.reduce"(%x, %y) <{dimensions = array<i64>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.maximum %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}
