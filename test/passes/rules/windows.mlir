// RUN: hlo-opt %s --simplify='only=windows' | FileCheck %s

// CHECK-LABEL: @padded_with_init(
// CHECK-NEXT: "stablehlo.reduce_window"(%arg0, %arg1) {{.*}}[1, 2]]>
func.func @padded_with_init(%x: tensor<4xi32>, %i: tensor<i32>) -> tensor<5xi32> {
  %y = stablehlo.pad %x, %i, low = [1], high = [2], interior = [0] : (tensor<4xi32>, tensor<i32>) -> tensor<7xi32>
  %w = "stablehlo.reduce_window"(%y, %i) ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.maximum %p, %q : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) {window_dimensions = array<i64: 3>} : (tensor<7xi32>, tensor<i32>) -> tensor<5xi32>
  return %w : tensor<5xi32>
}

// CHECK-LABEL: @padding_that_counts(
// CHECK-NEXT: stablehlo.pad
func.func @padding_that_counts(%x: tensor<4xi32>, %i: tensor<i32>) -> tensor<5xi32> {
  %y = stablehlo.pad %x, %i, low = [1], high = [2], interior = [0] : (tensor<4xi32>, tensor<i32>) -> tensor<7xi32>
  %w = "stablehlo.reduce_window"(%y, %i) ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.add %p, %q : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) {window_dimensions = array<i64: 3>} : (tensor<7xi32>, tensor<i32>) -> tensor<5xi32>
  return %w : tensor<5xi32>
}

// CHECK-LABEL: @padded_with_other(
// CHECK-NEXT: stablehlo.pad
func.func @padded_with_other(%x: tensor<4xi32>, %i: tensor<i32>, %j: tensor<i32>) -> tensor<5xi32> {
  %y = stablehlo.pad %x, %j, low = [1], high = [2], interior = [0] : (tensor<4xi32>, tensor<i32>) -> tensor<7xi32>
  %w = "stablehlo.reduce_window"(%y, %i) ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.maximum %p, %q : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) {window_dimensions = array<i64: 3>} : (tensor<7xi32>, tensor<i32>) -> tensor<5xi32>
  return %w : tensor<5xi32>
}

// CHECK-LABEL: @unit_window(
// CHECK-NEXT: stablehlo.slice %arg0 [0:5:2]
func.func @unit_window(%x: tensor<5xi32>) -> tensor<3xi32> {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %w = "stablehlo.reduce_window"(%x, %z) ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.add %p, %q : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) {window_dimensions = array<i64: 1>, window_strides = array<i64: 2>} : (tensor<5xi32>, tensor<i32>) -> tensor<3xi32>
  return %w : tensor<3xi32>
}

// CHECK-LABEL: @unit_window_with_floor(
// CHECK: reduce_window
func.func @unit_window_with_floor(%x: tensor<5xi32>) -> tensor<5xi32> {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %w = "stablehlo.reduce_window"(%x, %z) ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.maximum %p, %q : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) {window_dimensions = array<i64: 1>} : (tensor<5xi32>, tensor<i32>) -> tensor<5xi32>
  return %w : tensor<5xi32>
}

// CHECK-LABEL: @between_transposes(
// CHECK-NEXT: (%arg0, %arg1) <{window_dimensions = array<i64: 1, 2, 3>}>
// CHECK-NOT: stablehlo.transpose
func.func @between_transposes(%x: tensor<2x3x4xi32>, %i: tensor<i32>) -> tensor<2x2x2xi32> {
  %t = stablehlo.transpose %x, dims = [1, 2, 0] : (tensor<2x3x4xi32>) -> tensor<3x4x2xi32>
  %w = "stablehlo.reduce_window"(%t, %i) ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %r = stablehlo.maximum %p, %q : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) {window_dimensions = array<i64: 2, 3, 1>} : (tensor<3x4x2xi32>, tensor<i32>) -> tensor<2x2x2xi32>
  %u = stablehlo.transpose %w, dims = [2, 0, 1] : (tensor<2x2x2xi32>) -> tensor<2x2x2xi32>
  return %u : tensor<2x2x2xi32>
}

// CHECK-LABEL: @order_matters(
// CHECK: stablehlo.transpose
// CHECK: stablehlo.transpose
func.func @order_matters(%x: tensor<3x3xi32>) -> tensor<2x2xi32> {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %t = stablehlo.transpose %x, dims = [1, 0] : (tensor<3x3xi32>) -> tensor<3x3xi32>
  %w = "stablehlo.reduce_window"(%t, %z) ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %none = stablehlo.constant dense<0> : tensor<i32>
    %unset = stablehlo.compare EQ, %q, %none : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %r = stablehlo.select %unset, %p, %q : tensor<i1>, tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) {window_dimensions = array<i64: 2, 2>} : (tensor<3x3xi32>, tensor<i32>) -> tensor<2x2xi32>
  %u = stablehlo.transpose %w, dims = [1, 0] : (tensor<2x2xi32>) -> tensor<2x2xi32>
  return %u : tensor<2x2xi32>
}
