// RUN: hlo-opt %s --split-input-file --pipeline=legalize | FileCheck %s

// CHECK-LABEL: @annotated
// CHECK-NEXT: stablehlo.multiply %arg0, %arg0 {mhlo.frontend_attributes = {a = "b"}, mhlo.sharding = "{replicated}"}
// CHECK-NEXT: stablehlo.multiply %arg1, %arg1 : tensor<4xf32>
func.func @annotated(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = chlo.square %x {mhlo.frontend_attributes = {a = "b"}, mhlo.sharding = "{replicated}"} : tensor<4xf32> -> tensor<4xf32>
  %1 = chlo.square %y : tensor<4xf32> -> tensor<4xf32>
  return %0, %1 : tensor<4xf32>, tensor<4xf32>
}

// -----

// CHECK-LABEL: @one_sharding_for_two_results
// CHECK: stablehlo.sort
// CHECK: stablehlo.optimization_barrier {mhlo.sharding
func.func @one_sharding_for_two_results(%x: tensor<4xf32>) -> (tensor<2xf32>, tensor<2xi32>) {
  %0:2 = chlo.top_k(%x, k = 2) {mhlo.sharding = "{{replicated}, {replicated}}"} : tensor<4xf32> -> (tensor<2xf32>, tensor<2xi32>)
  return %0#0, %0#1 : tensor<2xf32>, tensor<2xi32>
}

// -----

// CHECK-LABEL: @dynamic
// CHECK-NOT: {{chlo\.|shape\.|unrealized}}
// CHECK: return
func.func @dynamic(%x: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %0 = chlo.erfc %x : tensor<?x4xf32> -> tensor<?x4xf32>
  %1 = chlo.next_after %0, %x : tensor<?x4xf32>, tensor<?x4xf32> -> tensor<?x4xf32>
  return %1 : tensor<?x4xf32>
}

// -----

// CHECK-LABEL: @encoded
// CHECK-NOT: {{chlo\.|custom_call}}
// CHECK: stablehlo.tan
func.func @encoded(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.custom_call @mhlo.erf(%x) {mhlo.attributes = {}, mhlo.version = 1 : i64} : (tensor<4xf32>) -> tensor<4xf32>
  %1 = stablehlo.custom_call @mhlo.tan(%0) {mhlo.attributes = {}, mhlo.version = 1 : i64} : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
