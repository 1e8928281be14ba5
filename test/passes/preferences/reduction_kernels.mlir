// RUN: hlo-opt %s --choose-forms='target=%S/Inputs/all.toml' | FileCheck %s

// CHECK-LABEL: @max_pool(
// CHECK: pad %arg0
// CHECK-NEXT: [0:2, 0:5:2]
// CHECK-NEXT: [0:2, 1:6:2]
// CHECK-NEXT: maximum
// CHECK-NEXT: return
func.func @max_pool(%x: tensor<2x6xf32>) -> tensor<2x3xf32> {
  %init = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %y = "stablehlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 1, 2>, window_strides = array<i64: 1, 2>, padding = dense<[[0, 0], [1, 0]]> : tensor<2x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.maximum %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) : (tensor<2x6xf32>, tensor<f32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// CHECK-LABEL: @init_is_no_identity(
// CHECK: reduce_window
func.func @init_is_no_identity(%x: tensor<2x6xf32>) -> tensor<2x5xf32> {
  %init = stablehlo.constant dense<1.0> : tensor<f32>
  %y = "stablehlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.maximum %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) : (tensor<2x6xf32>, tensor<f32>) -> tensor<2x5xf32>
  return %y : tensor<2x5xf32>
}

// CHECK-LABEL: @narrow_sum(
// CHECK: reduce_window
func.func @narrow_sum(%x: tensor<2x6xbf16>) -> tensor<2x5xbf16> {
  %init = stablehlo.constant dense<0.0> : tensor<bf16>
  %y = "stablehlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%a: tensor<bf16>, %b: tensor<bf16>):
    %c = stablehlo.add %a, %b : tensor<bf16>
    stablehlo.return %c : tensor<bf16>
  }) : (tensor<2x6xbf16>, tensor<bf16>) -> tensor<2x5xbf16>
  return %y : tensor<2x5xbf16>
}

// CHECK-LABEL: @holes(
// CHECK: reduce_window
func.func @holes(%x: tensor<2x6xf32>) -> tensor<2x10xf32> {
  %init = stablehlo.constant dense<0.0> : tensor<f32>
  %y = "stablehlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 1, 2>, base_dilations = array<i64: 1, 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) : (tensor<2x6xf32>, tensor<f32>) -> tensor<2x10xf32>
  return %y : tensor<2x10xf32>
}

// CHECK-LABEL: @lanes_and_a_rest(
// CHECK: (tensor<3x2x16xf32>, tensor<f32>) -> tensor<3x16xf32>
// CHECK-NEXT: (tensor<3x16xf32>, tensor<f32>) -> tensor<3xf32>
// CHECK-NEXT: [0:3, 32:35]
// CHECK-NEXT: reduce
// CHECK-NEXT: add
func.func @lanes_and_a_rest(%x: tensor<3x35xf32>) -> tensor<3xf32> {
  %init = stablehlo.constant dense<0.0> : tensor<f32>
  %y = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [1] : (tensor<3x35xf32>, tensor<f32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: @short_rows(
// CHECK: reduce(%arg0
// CHECK-NEXT: return
func.func @short_rows(%x: tensor<3x31xf32>) -> tensor<3xf32> {
  %init = stablehlo.constant dense<0.0> : tensor<f32>
  %y = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [1] : (tensor<3x31xf32>, tensor<f32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: @columns(
// CHECK: reduce(%arg0
// CHECK-NEXT: return
func.func @columns(%x: tensor<32x32xf32>) -> tensor<32xf32> {
  %init = stablehlo.constant dense<0.0> : tensor<f32>
  %y = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [0] : (tensor<32x32xf32>, tensor<f32>) -> tensor<32xf32>
  return %y : tensor<32xf32>
}

// CHECK-LABEL: @narrow_row_sum(
// CHECK: reduce(%arg0
// CHECK-NEXT: return
func.func @narrow_row_sum(%x: tensor<3x32xbf16>) -> tensor<3xbf16> {
  %init = stablehlo.constant dense<0.0> : tensor<bf16>
  %y = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [1] : (tensor<3x32xbf16>, tensor<bf16>) -> tensor<3xbf16>
  return %y : tensor<3xbf16>
}
