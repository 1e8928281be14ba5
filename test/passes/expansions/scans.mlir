// RUN: hlo-opt %s --expand=target=iree | FileCheck %s

// CHECK-LABEL: @false_scan(
// CHECK: stablehlo.pad
func.func @false_scan(%x: tensor<4xf32>) -> tensor<5xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = "stablehlo.reduce_window"(%x, %zero) <{window_dimensions = array<i64: 4>,
    padding = dense<[[3, 1]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) : (tensor<4xf32>, tensor<f32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}

// CHECK-LABEL: @init_that_counts(
// CHECK: stablehlo.pad
func.func @init_that_counts(%x: tensor<4xi32>, %y: tensor<i32>) -> tensor<4xi32> {
  %0 = "stablehlo.reduce_window"(%x, %y) <{window_dimensions = array<i64: 4>,
    padding = dense<[[3, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.maximum %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// CHECK-LABEL: @running_sum(
// CHECK-NOT: stablehlo.pad
func.func @running_sum(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = "stablehlo.reduce_window"(%x, %zero) <{window_dimensions = array<i64: 4>,
    padding = dense<[[3, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @window_reversal(
// CHECK-NEXT: stablehlo.reverse %arg1, dims = [0]
func.func @window_reversal(%x: tensor<1x4x2xf32>, %y: tensor<2x1x2xf32>) -> tensor<1x3x2xf32> {
  %0 = stablehlo.convolution(%x, %y) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
    window = {reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 2 : i64}
    : (tensor<1x4x2xf32>, tensor<2x1x2xf32>) -> tensor<1x3x2xf32>
  return %0 : tensor<1x3x2xf32>
}

// CHECK-LABEL: @not_reversed(
// CHECK-NEXT: convolution
func.func @not_reversed(%x: tensor<1x4x2xf32>, %y: tensor<2x1x2xf32>) -> tensor<1x3x2xf32> {
  %0 = stablehlo.convolution(%x, %y) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
    window = {reverse = [false]} {batch_group_count = 1 : i64, feature_group_count = 2 : i64}
    : (tensor<1x4x2xf32>, tensor<2x1x2xf32>) -> tensor<1x3x2xf32>
  return %0 : tensor<1x3x2xf32>
}
