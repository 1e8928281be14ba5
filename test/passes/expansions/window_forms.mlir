// RUN: hlo-opt %s --pipeline='expand{target=iree}' | FileCheck %s

// CHECK-LABEL: @lone_window
// CHECK-NEXT: stablehlo.convolution(%arg0, %arg1) {{.*}} pad = {{\[\[}}1, -1]], lhs_dilate = [2]
func.func @lone_window(%a: tensor<1x3x2xi32>, %b: tensor<5x2x3xi32>) -> tensor<1x1x3xi32> {
  %0 = stablehlo.convolution(%a, %b) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [3], pad = [[1, 1]], lhs_dilate = [2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x3x2xi32>, tensor<5x2x3xi32>) -> tensor<1x1x3xi32>
  return %0 : tensor<1x1x3xi32>
}

// CHECK-LABEL: @two_windows
// CHECK-NEXT: stablehlo.convolution(%arg0
func.func @two_windows(%a: tensor<1x8x2xi32>, %b: tensor<5x2x3xi32>) -> tensor<1x2x3xi32> {
  %0 = stablehlo.convolution(%a, %b) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x8x2xi32>, tensor<5x2x3xi32>) -> tensor<1x2x3xi32>
  return %0 : tensor<1x2x3xi32>
}

// CHECK-LABEL: @lone_reduction
// CHECK-NEXT: "stablehlo.reduce_window"(%arg0, %arg1) {{.*}} padding = dense<{{\[\[}}1, -1], [0, 0]]>
func.func @lone_reduction(%a: tensor<3x2xi32>, %init: tensor<i32>) -> tensor<1x2xi32> {
  %0 = "stablehlo.reduce_window"(%a, %init) <{window_dimensions = array<i64: 5, 1>, window_strides = array<i64: 3, 1>, base_dilations = array<i64: 2, 1>, padding = dense<[[1, 1], [0, 0]]> : tensor<2x2xi64>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %1 = stablehlo.maximum %x, %y : tensor<i32>
    stablehlo.return %1 : tensor<i32>
  }) : (tensor<3x2xi32>, tensor<i32>) -> tensor<1x2xi32>
  return %0 : tensor<1x2xi32>
}

// CHECK-LABEL: @two_reductions
// CHECK-NEXT: "stablehlo.reduce_window"(%arg0
func.func @two_reductions(%a: tensor<5xi32>, %init: tensor<i32>) -> tensor<2xi32> {
  %0 = "stablehlo.reduce_window"(%a, %init) <{window_dimensions = array<i64: 2>, window_strides = array<i64: 2>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %1 = stablehlo.maximum %x, %y : tensor<i32>
    stablehlo.return %1 : tensor<i32>
  }) : (tensor<5xi32>, tensor<i32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
