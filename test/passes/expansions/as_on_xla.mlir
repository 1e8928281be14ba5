// Where XLA and the reference interpreter differ, a program keeps the values that XLA gives it.
// RUN: hlo-opt %s --pipeline='precompile{target=iree}' --check-equivalence --engine=xla | FileCheck %s

// CHECK-LABEL: @windows_partly_outside_are_dropped
// CHECK-NEXT: dense<[0, 0, 5, 6, 0]>
func.func @windows_partly_outside_are_dropped() -> tensor<5xi32> {
  %x = stablehlo.constant dense<0> : tensor<5xi32>
  %i = stablehlo.constant dense<[-1, 4, 2]> : tensor<3xi32>
  %u = stablehlo.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %0 = "stablehlo.scatter"(%x, %i, %u) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<5xi32>, tensor<3xi32>, tensor<3x2xi32>) -> tensor<5xi32>
  return %0 : tensor<5xi32>
}

// CHECK-LABEL: @a_window_may_be_partly_outside
// CHECK: stablehlo.select
// CHECK: stablehlo.dynamic_update_slice
// INPUT 1: dense<3> : tensor<1xi64>
func.func @a_window_may_be_partly_outside(%x: tensor<5xf32>, %i: tensor<1xi64>, %u: tensor<3xf32>) -> tensor<5xf32> {
  %0 = "stablehlo.scatter"(%x, %i, %u) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 0>} : (tensor<5xf32>, tensor<1xi64>, tensor<3xf32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}

// CHECK-LABEL: @padding_does_not_repeat_the_init
// CHECK-NOT: stablehlo.pad
// CHECK: padding = dense<{{\[\[}}1, -1]]>
func.func @padding_does_not_repeat_the_init(%x: tensor<3xi32>) -> tensor<1xi32> {
  %init = stablehlo.constant dense<10> : tensor<i32>
  %0 = "stablehlo.reduce_window"(%x, %init) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %s = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %s : tensor<i32>
  }) {window_dimensions = array<i64: 3>, window_strides = array<i64: 3>, padding = dense<[[1, 0]]> : tensor<1x2xi64>} : (tensor<3xi32>, tensor<i32>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}

// CHECK-LABEL: @holes_meet_no_infinite_weight
// CHECK-NEXT: stablehlo.convolution(%arg0, %arg1) {{.*}} pad = {{\[\[}}0, -2]], lhs_dilate = [2]
// INPUT 1: dense<[[[1.0]], [[0x7F800000]], [[2.0]]]> : tensor<3x1x1xf32>
func.func @holes_meet_no_infinite_weight(%x: tensor<1x3x1xf32>, %w: tensor<3x1x1xf32>) -> tensor<1x1x1xf32> {
  %0 = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [3], lhs_dilate = [2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x3x1xf32>, tensor<3x1x1xf32>) -> tensor<1x1x1xf32>
  return %0 : tensor<1x1x1xf32>
}
