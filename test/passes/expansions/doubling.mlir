// RUN: hlo-opt %s --pipeline='expand{target=%S/Inputs/straight.toml}' | FileCheck %s

// CHECK-LABEL: @a_running_sum_of_eight_takes_three_sums
// CHECK-COUNT-3: stablehlo.add
// CHECK-NOT: stablehlo.add
func.func @a_running_sum_of_eight_takes_three_sums(%x: tensor<8xi32>) -> tensor<8xi32> {
  %init = stablehlo.constant dense<0> : tensor<i32>
  %0 = "stablehlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 8>, padding = dense<[[7, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) : (tensor<8xi32>, tensor<i32>) -> tensor<8xi32>
  return %0 : tensor<8xi32>
}

// CHECK-LABEL: @strides_dilations_and_an_init_that_counts
// CHECK-NOT: stablehlo.reduce_window
// CHECK: return
func.func @strides_dilations_and_an_init_that_counts(%x: tensor<9x3xi32>) -> tensor<3x4xi32> {
  %init = stablehlo.constant dense<1> : tensor<i32>
  %0 = "stablehlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 3, 2>, window_strides = array<i64: 2, 1>, window_dilations = array<i64: 2, 1>, base_dilations = array<i64: 1, 2>, padding = dense<[[1, -1], [0, 0]]> : tensor<2x2xi64>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.maximum %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) : (tensor<9x3xi32>, tensor<i32>) -> tensor<3x4xi32>
  return %0 : tensor<3x4xi32>
}
