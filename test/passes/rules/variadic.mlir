// RUN: hlo-opt %s --simplify='only=variadic' | FileCheck %s

// The maximum does not depend on its place, but the place depends on the maximum.
// CHECK-LABEL: @argmax(
// CHECK: stablehlo.reduce(%arg0 init: %arg2) applies stablehlo.maximum
// CHECK: stablehlo.reduce(%arg0 init: %arg2), (%arg1 init: %arg3)
func.func @argmax(%x: tensor<2x3xi32>, %y: tensor<2x3xi32>, %i: tensor<i32>, %j: tensor<i32>) -> (tensor<2xi32>, tensor<3xi32>) {
  %rows:2 = stablehlo.reduce(%x init: %i), (%y init: %j) across dimensions = [1] : (tensor<2x3xi32>, tensor<2x3xi32>, tensor<i32>, tensor<i32>) -> (tensor<2xi32>, tensor<2xi32>)
   reducer(%a: tensor<i32>, %b: tensor<i32>) (%p: tensor<i32>, %q: tensor<i32>) {
    %most = stablehlo.maximum %a, %b : tensor<i32>
    %first = stablehlo.compare GE, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %place = stablehlo.select %first, %p, %q : tensor<i1>, tensor<i32>
    stablehlo.return %most, %place : tensor<i32>, tensor<i32>
  }
  %columns:2 = stablehlo.reduce(%x init: %i), (%y init: %j) across dimensions = [0] : (tensor<2x3xi32>, tensor<2x3xi32>, tensor<i32>, tensor<i32>) -> (tensor<3xi32>, tensor<3xi32>)
   reducer(%a: tensor<i32>, %b: tensor<i32>) (%p: tensor<i32>, %q: tensor<i32>) {
    %most = stablehlo.maximum %a, %b : tensor<i32>
    %first = stablehlo.compare GE, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %place = stablehlo.select %first, %p, %q : tensor<i1>, tensor<i32>
    stablehlo.return %most, %place : tensor<i32>, tensor<i32>
  }
  return %rows#0, %columns#1 : tensor<2xi32>, tensor<3xi32>
}

// The key stays though its result is unused.
// CHECK-LABEL: @sort_by_key(
// CHECK-NEXT: "stablehlo.sort"(%arg1, %arg2)
func.func @sort_by_key(%unused: tensor<4xf32>, %key: tensor<4xi32>, %x: tensor<4xi8>) -> tensor<4xi8> {
  %sorted:3 = "stablehlo.sort"(%unused, %key, %x) ({
  ^bb0(%u: tensor<f32>, %v: tensor<f32>, %a: tensor<i32>, %b: tensor<i32>, %p: tensor<i8>, %q: tensor<i8>):
    %less = stablehlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) {dimension = 0 : i64, is_stable = true} : (tensor<4xf32>, tensor<4xi32>, tensor<4xi8>) -> (tensor<4xf32>, tensor<4xi32>, tensor<4xi8>)
  return %sorted#2 : tensor<4xi8>
}

// CHECK-LABEL: @sort_of_one(
// CHECK-NEXT: return %arg0
func.func @sort_of_one(%x: tensor<4x1xi32>) -> tensor<4x1xi32> {
  %sorted = "stablehlo.sort"(%x) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %less = stablehlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) {dimension = -1 : i64} : (tensor<4x1xi32>) -> tensor<4x1xi32>
  return %sorted : tensor<4x1xi32>
}
