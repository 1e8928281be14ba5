// IREE takes the window for a scan, and drops the init value.
func.func @main(%x: tensor<4xi32>, %y: tensor<i32>) -> tensor<4xi32> {
  %0 = "stablehlo.reduce_window"(%x, %y) <{window_dimensions = array<i64: 4>,
    padding = dense<[[3, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.maximum %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}
