// RUN: hlo-opt %s --pipeline='expand{target=iree}' | FileCheck %s
// UNCHECKED: the numbers are random

// CHECK-LABEL: @integers(
// CHECK: stablehlo.rng {{.*}} -> tensor<4xf32>
// CHECK: stablehlo.minimum
// CHECK-NOT: stablehlo.rng
func.func @integers(%a: tensor<i32>, %b: tensor<i32>) -> tensor<4xi32> {
  %shape = stablehlo.constant dense<4> : tensor<1xi64>
  %0 = stablehlo.rng %a, %b, %shape, distribution = UNIFORM : (tensor<i32>, tensor<i32>, tensor<1xi64>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// CHECK-LABEL: @half(
// CHECK: stablehlo.rng {{.*}} -> tensor<4xf32>
// CHECK: stablehlo.select
// CHECK-NOT: stablehlo.rng
func.func @half(%a: tensor<f16>, %b: tensor<f16>) -> tensor<4xf16> {
  %shape = stablehlo.constant dense<4> : tensor<1xi64>
  %0 = stablehlo.rng %a, %b, %shape, distribution = UNIFORM : (tensor<f16>, tensor<f16>, tensor<1xi64>) -> tensor<4xf16>
  return %0 : tensor<4xf16>
}

// CHECK-LABEL: @normal(
// CHECK: stablehlo.rng {{.*}} -> tensor<4xf32>
// CHECK: stablehlo.multiply
// CHECK-NOT: stablehlo.select
func.func @normal(%a: tensor<f64>, %b: tensor<f64>) -> tensor<4xf64> {
  %shape = stablehlo.constant dense<4> : tensor<1xi64>
  %0 = stablehlo.rng %a, %b, %shape, distribution = NORMAL : (tensor<f64>, tensor<f64>, tensor<1xi64>) -> tensor<4xf64>
  return %0 : tensor<4xf64>
}

// CHECK-LABEL: @booleans(
// CHECK: stablehlo.broadcast_in_dim %arg0
func.func @booleans(%a: tensor<i1>, %b: tensor<i1>) -> tensor<4xi1> {
  %shape = stablehlo.constant dense<4> : tensor<1xi64>
  %0 = stablehlo.rng %a, %b, %shape, distribution = UNIFORM : (tensor<i1>, tensor<i1>, tensor<1xi64>) -> tensor<4xi1>
  return %0 : tensor<4xi1>
}

// CHECK-LABEL: @single(
// CHECK: stablehlo.rng %arg0, %arg1
func.func @single(%a: tensor<f32>, %b: tensor<f32>) -> tensor<4xf32> {
  %shape = stablehlo.constant dense<4> : tensor<1xi64>
  %0 = stablehlo.rng %a, %b, %shape, distribution = UNIFORM : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
