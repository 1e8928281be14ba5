// RUN: hlo-opt %s --precompile='target=%S/Inputs/all.toml disable=convolution-as-dot,pool-as-shifts' | FileCheck %s

// CHECK-LABEL: @only_the_ends_are_transposed(
// CHECK: transpose %arg0
// CHECK-NOT: transpose
// CHECK: convolution{{.*}} [b, 0, f]x[0, i, o]->[b, 0, f]
// CHECK-NOT: transpose
// CHECK: batch_norm_inference{{.*}} feature_index = 2
// CHECK-NOT: transpose
// CHECK: window_dimensions = array<i64: 1, 2, 1>
// CHECK-NOT: transpose
// CHECK: convolution{{.*}} [b, 0, f]x[0, i, o]->[b, 0, f]
// CHECK-NEXT: transpose
// CHECK-NEXT: return
func.func @only_the_ends_are_transposed(%x: tensor<1x2x9xf32>, %g: tensor<2xf32>) -> tensor<1x2x3xf32> {
  %w = stablehlo.constant dense<[[[1.0, 2.0], [3.0, 4.0]], [[5.0, 6.0], [7.0, -8.0]]]> : tensor<2x2x2xf32>
  %variance = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %least = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %c = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x9xf32>, tensor<2x2x2xf32>) -> tensor<1x2x8xf32>
  %n = "stablehlo.batch_norm_inference"(%c, %g, %g, %g, %variance) {epsilon = 1.0e-3 : f32, feature_index = 1 : i64} : (tensor<1x2x8xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<1x2x8xf32>
  %t = stablehlo.tanh %n : tensor<1x2x8xf32>
  %p = "stablehlo.reduce_window"(%t, %least) <{window_dimensions = array<i64: 1, 1, 2>, window_strides = array<i64: 1, 1, 2>, padding = dense<[[0, 0], [0, 0], [1, 0]]> : tensor<3x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %m = stablehlo.maximum %a, %b : tensor<f32>
    stablehlo.return %m : tensor<f32>
  }) : (tensor<1x2x8xf32>, tensor<f32>) -> tensor<1x2x4xf32>
  %y = stablehlo.convolution(%p, %w) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x4xf32>, tensor<2x2x2xf32>) -> tensor<1x2x3xf32>
  return %y : tensor<1x2x3xf32>
}

// CHECK-LABEL: @already_so(
// CHECK-NEXT: convolution(%arg0, %arg1)
// CHECK-NEXT: return
func.func @already_so(%x: tensor<1x5x2xf32>, %w: tensor<2x2x3xf32>) -> tensor<1x4x3xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x5x2xf32>, tensor<2x2x3xf32>) -> tensor<1x4x3xf32>
  return %y : tensor<1x4x3xf32>
}
