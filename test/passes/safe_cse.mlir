// RUN: hlo-opt %s --split-input-file --safe-cse | FileCheck %s

// CHECK-LABEL: @merges
// CHECK-NEXT: %0 = stablehlo.add
// CHECK-NEXT: return %0, %0
func.func @merges(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.add %x, %y : tensor<4xf32>
  %1 = stablehlo.add %x, %y : tensor<4xf32>
  return %0, %1 : tensor<4xf32>, tensor<4xf32>
}

// -----

// CHECK-LABEL: @constant_stays_in_a_reducer
// CHECK: reducer
// CHECK-NEXT: stablehlo.constant dense<0>
func.func @constant_stays_in_a_reducer(%x: tensor<4xi32>) -> tensor<i32> {
  %init = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %init) across dimensions = [0] : (tensor<4xi32>, tensor<i32>) -> tensor<i32>
    reducer(%a: tensor<i32>, %b: tensor<i32>) {
      %zero = stablehlo.constant dense<0> : tensor<i32>
      %larger = stablehlo.maximum %a, %b : tensor<i32>
      %positive = stablehlo.maximum %larger, %zero : tensor<i32>
      stablehlo.return %positive : tensor<i32>
    }
  return %0 : tensor<i32>
}

// -----

// UNCHECKED: the weights are left out.
// CHECK-LABEL: @elided_weights_differ
// CHECK: __elided__
// CHECK-NEXT: __elided__
func.func @elided_weights_differ() -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense_resource<__elided__> : tensor<4xf32>
  %1 = stablehlo.constant dense_resource<__elided__> : tensor<4xf32>
  return %0, %1 : tensor<4xf32>, tensor<4xf32>
}

// -----

// UNCHECKED: the results are random.
// CHECK-LABEL: @each_draw_stays
// CHECK: stablehlo.rng
// CHECK-NEXT: stablehlo.rng
func.func @each_draw_stays(%low: tensor<f32>, %high: tensor<f32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %shape = stablehlo.constant dense<4> : tensor<1xi64>
  %0 = stablehlo.rng %low, %high, %shape, distribution = UNIFORM : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<4xf32>
  %1 = stablehlo.rng %low, %high, %shape, distribution = UNIFORM : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<4xf32>
  return %0, %1 : tensor<4xf32>, tensor<4xf32>
}

// -----

// CHECK-LABEL: @unused_custom_call_stays
// CHECK-NEXT: stablehlo.custom_call @unknown
func.func @unused_custom_call_stays(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.custom_call @unknown(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %x : tensor<4xf32>
}
