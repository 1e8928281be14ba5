// RUN: hlo-opt %s --simplify='only=reductions' | FileCheck %s

// CHECK-LABEL: @empty(
// CHECK-NEXT: broadcast_in_dim %arg1
// CHECK-NEXT: return
func.func @empty(%x: tensor<2x0xi32>, %i: tensor<i32>) -> tensor<2xi32> {
  %r = stablehlo.reduce(%x init: %i) applies stablehlo.maximum across dimensions = [1] : (tensor<2x0xi32>, tensor<i32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// CHECK-LABEL: @unit(
// CHECK-NEXT: stablehlo.reshape %arg0
// CHECK-NEXT: return
func.func @unit(%x: tensor<2x1xi32>) -> tensor<2xi32> {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %r = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [1] : (tensor<2x1xi32>, tensor<i32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// CHECK-LABEL: @unit_with_floor(
// CHECK: dense<10>
// CHECK: stablehlo.maximum %arg0
func.func @unit_with_floor(%x: tensor<2xi32>) -> tensor<2xi32> {
  %f = stablehlo.constant dense<10> : tensor<i32>
  %r = stablehlo.reduce(%x init: %f) applies stablehlo.maximum across dimensions = [] : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// CHECK-LABEL: @unit_with_unknown_init(
// CHECK-NEXT: stablehlo.reduce
func.func @unit_with_unknown_init(%x: tensor<2x1xi32>, %i: tensor<i32>) -> tensor<2xi32> {
  %r = stablehlo.reduce(%x init: %i) applies stablehlo.maximum across dimensions = [1] : (tensor<2x1xi32>, tensor<i32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// CHECK-LABEL: @complex_one_is_no_identity(
// CHECK: stablehlo.reduce
func.func @complex_one_is_no_identity(%x: tensor<2x1xcomplex<f32>>) -> tensor<2xcomplex<f32>> {
  %o = stablehlo.constant dense<(1.0, 0.0)> : tensor<complex<f32>>
  %r = stablehlo.reduce(%x init: %o) applies stablehlo.multiply across dimensions = [1] : (tensor<2x1xcomplex<f32>>, tensor<complex<f32>>) -> tensor<2xcomplex<f32>>
  return %r : tensor<2xcomplex<f32>>
}

// CHECK-LABEL: @chained(
// CHECK: reduce(%arg0 {{.*}} dimensions = [1, 2]
// CHECK-NEXT: return
func.func @chained(%x: tensor<2x3x4xi32>) -> tensor<2xi32> {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %a = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [1] : (tensor<2x3x4xi32>, tensor<i32>) -> tensor<2x4xi32>
  %r = stablehlo.reduce(%a init: %z) applies stablehlo.add across dimensions = [1] : (tensor<2x4xi32>, tensor<i32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// CHECK-LABEL: @chained_with_other_body(
// CHECK: stablehlo.add
// CHECK: stablehlo.maximum
func.func @chained_with_other_body(%x: tensor<2x3xi32>) -> tensor<i32> {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %a = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [1] : (tensor<2x3xi32>, tensor<i32>) -> tensor<2xi32>
  %r = stablehlo.reduce(%a init: %z) applies stablehlo.maximum across dimensions = [0] : (tensor<2xi32>, tensor<i32>) -> tensor<i32>
  return %r : tensor<i32>
}

// CHECK-LABEL: @chained_with_offset(
// CHECK: stablehlo.reduce
// CHECK: stablehlo.reduce
func.func @chained_with_offset(%x: tensor<2x3xi32>) -> tensor<i32> {
  %o = stablehlo.constant dense<1> : tensor<i32>
  %a = stablehlo.reduce(%x init: %o) applies stablehlo.add across dimensions = [1] : (tensor<2x3xi32>, tensor<i32>) -> tensor<2xi32>
  %r = stablehlo.reduce(%a init: %o) applies stablehlo.add across dimensions = [0] : (tensor<2xi32>, tensor<i32>) -> tensor<i32>
  return %r : tensor<i32>
}

// CHECK-LABEL: @reversed(
// CHECK: reduce(%arg0
func.func @reversed(%x: tensor<2x3xi32>) -> tensor<2xi32> {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %v = stablehlo.reverse %x, dims = [1] : tensor<2x3xi32>
  %r = stablehlo.reduce(%v init: %z) applies stablehlo.add across dimensions = [1] : (tensor<2x3xi32>, tensor<i32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// CHECK-LABEL: @kept_dimension_reversed(
// CHECK: stablehlo.reverse
func.func @kept_dimension_reversed(%x: tensor<2x3xi32>) -> tensor<2xi32> {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %v = stablehlo.reverse %x, dims = [0] : tensor<2x3xi32>
  %r = stablehlo.reduce(%v init: %z) applies stablehlo.add across dimensions = [1] : (tensor<2x3xi32>, tensor<i32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// CHECK-LABEL: @padded(
// CHECK: reduce(%arg0
func.func @padded(%x: tensor<2x3xi32>) -> tensor<2xi32> {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %p = stablehlo.pad %x, %z, low = [0, 1], high = [0, 1], interior = [0, 1] : (tensor<2x3xi32>, tensor<i32>) -> tensor<2x7xi32>
  %r = stablehlo.reduce(%p init: %z) applies stablehlo.add across dimensions = [1] : (tensor<2x7xi32>, tensor<i32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// CHECK-LABEL: @padded_with_ones(
// CHECK: stablehlo.pad
func.func @padded_with_ones(%x: tensor<3xi32>) -> tensor<i32> {
  %o = stablehlo.constant dense<1> : tensor<i32>
  %p = stablehlo.pad %x, %o, low = [1], high = [0], interior = [0] : (tensor<3xi32>, tensor<i32>) -> tensor<4xi32>
  %r = stablehlo.reduce(%p init: %o) applies stablehlo.add across dimensions = [0] : (tensor<4xi32>, tensor<i32>) -> tensor<i32>
  return %r : tensor<i32>
}

// CHECK-LABEL: @cut(
// CHECK: stablehlo.pad
func.func @cut(%x: tensor<3xi32>) -> tensor<i32> {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %p = stablehlo.pad %x, %z, low = [-1], high = [0], interior = [0] : (tensor<3xi32>, tensor<i32>) -> tensor<2xi32>
  %r = stablehlo.reduce(%p init: %z) applies stablehlo.add across dimensions = [0] : (tensor<2xi32>, tensor<i32>) -> tensor<i32>
  return %r : tensor<i32>
}

// CHECK-LABEL: @transposed_and_flattened(
// CHECK: reduce(%arg0 {{.*}} dimensions = [0, 2]
// CHECK-NEXT: return
func.func @transposed_and_flattened(%x: tensor<2x3x4xi32>) -> tensor<3xi32> {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %t = stablehlo.transpose %x, dims = [1, 2, 0] : (tensor<2x3x4xi32>) -> tensor<3x4x2xi32>
  %f = stablehlo.reshape %t : (tensor<3x4x2xi32>) -> tensor<3x8xi32>
  %r = stablehlo.reduce(%f init: %z) applies stablehlo.add across dimensions = [1] : (tensor<3x8xi32>, tensor<i32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// CHECK-LABEL: @transposed_in_order(
// CHECK: reduce(%arg0 {{.*}} dimensions = [0]
func.func @transposed_in_order(%x: tensor<2x3xi32>) -> tensor<3xi32> {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %t = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xi32>) -> tensor<3x2xi32>
  %r = "stablehlo.reduce"(%t, %z) ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %none = stablehlo.constant dense<0> : tensor<i32>
    %unset = stablehlo.compare EQ, %q, %none : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %r = stablehlo.select %unset, %p, %q : tensor<i1>, tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) {dimensions = array<i64: 1>} : (tensor<3x2xi32>, tensor<i32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// The body takes the last element that is not zero.
// CHECK-LABEL: @transposed_out_of_order(
// CHECK: stablehlo.transpose
func.func @transposed_out_of_order(%x: tensor<2x3xi32>) -> tensor<i32> {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %t = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xi32>) -> tensor<3x2xi32>
  %r = "stablehlo.reduce"(%t, %z) ({
  ^bb0(%p: tensor<i32>, %q: tensor<i32>):
    %none = stablehlo.constant dense<0> : tensor<i32>
    %unset = stablehlo.compare EQ, %q, %none : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %r = stablehlo.select %unset, %p, %q : tensor<i1>, tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) {dimensions = array<i64: 0, 1>} : (tensor<3x2xi32>, tensor<i32>) -> tensor<i32>
  return %r : tensor<i32>
}

// CHECK-LABEL: @dimension_half_reduced(
// CHECK: stablehlo.reshape
func.func @dimension_half_reduced(%x: tensor<6xi32>) -> tensor<2xi32> {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %f = stablehlo.reshape %x : (tensor<6xi32>) -> tensor<2x3xi32>
  %r = stablehlo.reduce(%f init: %z) applies stablehlo.add across dimensions = [1] : (tensor<2x3xi32>, tensor<i32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// CHECK-LABEL: @result_squeezed(
// CHECK: dimensions = [0, 1]
// CHECK-NEXT: return
func.func @result_squeezed(%x: tensor<2x1x3xi32>) -> tensor<3xi32> {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %r = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [0] : (tensor<2x1x3xi32>, tensor<i32>) -> tensor<1x3xi32>
  %s = stablehlo.reshape %r : (tensor<1x3xi32>) -> tensor<3xi32>
  return %s : tensor<3xi32>
}

// CHECK-LABEL: @maximum_of_copies(
// CHECK-NEXT: reduce(%arg0
// CHECK-NEXT: return
func.func @maximum_of_copies(%x: tensor<3xi32>, %i: tensor<i32>) -> tensor<i32> {
  %b = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xi32>) -> tensor<2x3xi32>
  %r = stablehlo.reduce(%b init: %i) applies stablehlo.maximum across dimensions = [0, 1] : (tensor<2x3xi32>, tensor<i32>) -> tensor<i32>
  return %r : tensor<i32>
}

// CHECK-LABEL: @sum_of_copies(
// CHECK: broadcast_in_dim
func.func @sum_of_copies(%x: tensor<3xi32>) -> tensor<i32> {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %b = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xi32>) -> tensor<2x3xi32>
  %r = stablehlo.reduce(%b init: %z) applies stablehlo.add across dimensions = [0, 1] : (tensor<2x3xi32>, tensor<i32>) -> tensor<i32>
  return %r : tensor<i32>
}
