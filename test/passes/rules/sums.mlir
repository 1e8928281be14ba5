// RUN: hlo-opt %s --simplify='only=sums' --fast-math | FileCheck %s
// RUN: hlo-opt %s --simplify='only=sums' --fast-math=nnan,ninf | FileCheck %s --check-prefix=EXACT

// CHECK-LABEL: @integer_copies(
// CHECK: dense<4>
// CHECK: stablehlo.multiply
// EXACT: dense<4>
func.func @integer_copies(%x: tensor<3xi32>) -> tensor<3xi32> {
  %z = stablehlo.constant dense<0> : tensor<i32>
  %b = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xi32>) -> tensor<4x3xi32>
  %r = stablehlo.reduce(%b init: %z) applies stablehlo.add across dimensions = [0] : (tensor<4x3xi32>, tensor<i32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}

// CHECK-LABEL: @more_copies_than_the_type_holds(
// CHECK-NOT: stablehlo.multiply
func.func @more_copies_than_the_type_holds(%x: tensor<i8>) -> tensor<i8> {
  %z = stablehlo.constant dense<0> : tensor<i8>
  %b = stablehlo.broadcast_in_dim %x, dims = [] : (tensor<i8>) -> tensor<200xi8>
  %r = stablehlo.reduce(%b init: %z) applies stablehlo.add across dimensions = [0] : (tensor<200xi8>, tensor<i8>) -> tensor<i8>
  return %r : tensor<i8>
}

// CHECK-LABEL: @float_copies(
// CHECK: dense<4.0
// CHECK: stablehlo.multiply
// EXACT-LABEL: @float_copies
// EXACT-NOT: stablehlo.multiply
func.func @float_copies(%x: tensor<3xf32>) -> tensor<3xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %b = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xf32>) -> tensor<4x3xf32>
  %r = stablehlo.reduce(%b init: %z) applies stablehlo.add across dimensions = [0] : (tensor<4x3xf32>, tensor<f32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// CHECK-LABEL: @negated(
// CHECK: reduce(%arg0
// CHECK-NEXT: stablehlo.negate
// EXACT-LABEL: @negated
// EXACT: stablehlo.negate %arg0
func.func @negated(%x: tensor<2x3xf32>) -> tensor<2xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %n = stablehlo.negate %x : tensor<2x3xf32>
  %r = stablehlo.reduce(%n init: %z) applies stablehlo.add across dimensions = [1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// CHECK-LABEL: @negated_maximum(
// CHECK: stablehlo.negate %arg0
func.func @negated_maximum(%x: tensor<2x3xf32>) -> tensor<2xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %n = stablehlo.negate %x : tensor<2x3xf32>
  %r = stablehlo.reduce(%n init: %z) applies stablehlo.maximum across dimensions = [1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// CHECK-LABEL: @scaled(
// CHECK: reduce(%arg0
// CHECK-NEXT: stablehlo.divide
// EXACT: stablehlo.divide %arg0
func.func @scaled(%x: tensor<2x3xf32>) -> tensor<2xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %c = stablehlo.constant dense<3.0> : tensor<2x3xf32>
  %n = stablehlo.divide %x, %c : tensor<2x3xf32>
  %r = stablehlo.reduce(%n init: %z) applies stablehlo.add across dimensions = [1] : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// CHECK-LABEL: @scaled_narrow(
// CHECK: stablehlo.divide %arg0
func.func @scaled_narrow(%x: tensor<2x3xf16>) -> tensor<2xf16> {
  %z = stablehlo.constant dense<0.0> : tensor<f16>
  %c = stablehlo.constant dense<3.0> : tensor<2x3xf16>
  %n = stablehlo.divide %x, %c : tensor<2x3xf16>
  %r = stablehlo.reduce(%n init: %z) applies stablehlo.add across dimensions = [1] : (tensor<2x3xf16>, tensor<f16>) -> tensor<2xf16>
  return %r : tensor<2xf16>
}

// CHECK-LABEL: @sum_of_products(
// CHECK-NEXT: stablehlo.dot_general %arg0, %arg1, batching_dims = [1] x [1], contracting_dims = [0, 2] x [0, 2], precision = [HIGHEST, HIGHEST]
// CHECK-NEXT: return
func.func @sum_of_products(%x: tensor<2x2x2xf32>, %y: tensor<2x2x2xf32>) -> tensor<2xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.multiply %x, %y : tensor<2x2x2xf32>
  %1 = stablehlo.reduce(%0 init: %zero) applies stablehlo.add across dimensions = [2, 0] : (tensor<2x2x2xf32>, tensor<f32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: @narrow_or_shared_products_stay(
// CHECK-NOT: dot_general
// CHECK: return
func.func @narrow_or_shared_products_stay(%x: tensor<4xbf16>, %y: tensor<4xf32>) -> (tensor<bf16>, tensor<f32>, tensor<4xf32>) {
  %narrow = stablehlo.constant dense<0.0> : tensor<bf16>
  %wide = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.multiply %x, %x : tensor<4xbf16>
  %1 = stablehlo.reduce(%0 init: %narrow) applies stablehlo.add across dimensions = [0] : (tensor<4xbf16>, tensor<bf16>) -> tensor<bf16>
  %2 = stablehlo.multiply %y, %y : tensor<4xf32>
  %3 = stablehlo.reduce(%2 init: %wide) applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return %1, %3, %2 : tensor<bf16>, tensor<f32>, tensor<4xf32>
}
