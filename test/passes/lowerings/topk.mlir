// RUN: hlo-opt %s --split-input-file --verify-diagnostics --pipeline=legalize | FileCheck %s

// CHECK-LABEL: @largest
// CHECK: stablehlo.sort
// CHECK-SAME: is_stable = true
// CHECK: compare {{ ?}}GT, {{.*}} TOTALORDER
// CHECK: stablehlo.slice {{.*}} [0:2, 0:3]
func.func @largest(%x: tensor<2x5xf32>) -> (tensor<2x3xf32>, tensor<2x3xi32>) {
  %0:2 = stablehlo.custom_call @mhlo.topk(%x) {mhlo.attributes = {k = 3 : i64, largest = true}, mhlo.version = 1 : i64} : (tensor<2x5xf32>) -> (tensor<2x3xf32>, tensor<2x3xi32>)
  return %0#0, %0#1 : tensor<2x3xf32>, tensor<2x3xi32>
}

// -----

// UNCHECKED: the size of the results depends on a value.
// CHECK-LABEL: @k_at_run_time
// CHECK: stablehlo.real_dynamic_slice
func.func @k_at_run_time(%x: tensor<5xf32>, %k: tensor<i32>) -> tensor<?xf32> {
  %0:2 = stablehlo.custom_call @stablehlo.dynamic_top_k(%x, %k) : (tensor<5xf32>, tensor<i32>) -> (tensor<?xf32>, tensor<?xi32>)
  return %0#0 : tensor<?xf32>
}

// -----

// CHECK-LABEL: @approximate
// CHECK: dimension = 0
// CHECK: compare {{ ?}}LT
// CHECK: stablehlo.slice {{.*}} [0:2, 0:3]
// CHECK-NOT: @less
func.func @approximate(%x: tensor<6x3xf32>) -> tensor<2x3xf32> {
  %i = stablehlo.iota dim = 0 : tensor<6x3xi32>
  %inf = stablehlo.constant dense<0x7F800000> : tensor<f32>
  %none = stablehlo.constant dense<-1> : tensor<i32>
  %0:2 = stablehlo.custom_call @ApproxTopK(%x, %i, %inf, %none) {called_computations = [@less], mhlo.backend_config = {aggregate_to_topk = true, is_fallback = true, recall_target = 0.95 : f32, reduction_dim = 0 : i64, reduction_input_size_override = -1 : i64, top_k = 2 : i64}} : (tensor<6x3xf32>, tensor<6x3xi32>, tensor<f32>, tensor<i32>) -> (tensor<2x3xf32>, tensor<2x3xi32>)
  return %0#0 : tensor<2x3xf32>
}
func.func private @less(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>) -> tensor<i1> {
  %0 = stablehlo.compare LT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return %0 : tensor<i1>
}

// -----

func.func @too_many(%x: tensor<2xf32>) -> tensor<3xf32> {
  // expected-error @+1 {{@mhlo.topk: cannot take 3 elements along dimension 0 of tensor<2xf32>}}
  %0:2 = stablehlo.custom_call @mhlo.topk(%x) {mhlo.attributes = {k = 3 : i64}} : (tensor<2xf32>) -> (tensor<3xf32>, tensor<3xi32>)
  return %0#0 : tensor<3xf32>
}
