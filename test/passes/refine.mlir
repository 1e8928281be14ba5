// RUN: hlo-opt %s --split-input-file --verify-diagnostics --refine-shapes --input-shape=batch=3 | FileCheck %s

// CHECK-LABEL: @forward(%arg0: tensor<3x2xf32> {jax.buffer_donor = true}, %arg1: tensor<f32>)
// CHECK-SAME: -> (tensor<3xf32> {jax.result_info = "y"})
// CHECK-NEXT: stablehlo.broadcast_in_dim %arg1, dims = [] {mhlo.sharding = "{replicated}"}
func.func @forward(%x: tensor<?x2xf32> {jax.buffer_donor = true}, %y: tensor<f32>) -> (tensor<?xf32> {jax.result_info = "y"}) {
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x2xf32>) -> tensor<i32>
  %shape = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
  %0 = stablehlo.dynamic_broadcast_in_dim %y, %shape, dims = [] {mhlo.sharding = "{replicated}"} : (tensor<f32>, tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

// CHECK-LABEL: @constants_keep_their_shardings
// CHECK-DAG: stablehlo.constant {mhlo.sharding = "{replicated}"} dense<1>
// CHECK-DAG: stablehlo.constant dense<1>
func.func @constants_keep_their_shardings(%x: tensor<?xi32>) -> (tensor<?xi32>, tensor<2xi32>, tensor<2xi32>) {
  %0 = stablehlo.constant dense<1> : tensor<2xi32>
  %1 = stablehlo.constant {mhlo.sharding = "{replicated}"} dense<1> : tensor<2xi32>
  return %x, %0, %1 : tensor<?xi32>, tensor<2xi32>, tensor<2xi32>
}

// -----

// UNCHECKED: the result no longer depends on the first argument.
// CHECK-LABEL: @size_as_argument
// CHECK-NEXT: stablehlo.iota dim = 0 : tensor<3xf32>
// expected-warning @+1 {{arg0 is taken to be the size 3}}
func.func @size_as_argument(%n: tensor<i64>, %x: tensor<?xf32>) -> tensor<?xf32> {
  %shape = stablehlo.reshape %n : (tensor<i64>) -> tensor<1xi64>
  %0 = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<1xi64>) -> tensor<?xf32>
  %1 = stablehlo.add %0, %x : tensor<?xf32>
  return %1 : tensor<?xf32>
}

// -----

// CHECK-LABEL: @scalar_that_is_data
// CHECK-NEXT: stablehlo.broadcast_in_dim %arg0
func.func @scalar_that_is_data(%step: tensor<i32>, %x: tensor<?xf32>) -> tensor<?xi32> {
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %shape = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
  %0 = stablehlo.dynamic_broadcast_in_dim %step, %shape, dims = [] : (tensor<i32>, tensor<1xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// -----

// expected-error @+1 {{arg0 of @open is still tensor<3x?xf32>; give its sizes with --input-shape arg0=3xN}}
func.func @open(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  return %x : tensor<?x?xf32>
}

// -----

func.func @violated(%x: tensor<?xf32>) -> tensor<?xf32> {
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %four = stablehlo.constant dense<4> : tensor<i32>
  %holds = stablehlo.compare GE, %n, %four : (tensor<i32>, tensor<i32>) -> tensor<i1>
  // expected-error @+1 {{b is 3, but must be at least 4}}
  stablehlo.custom_call @shape_assertion(%holds, %n) {error_message = "b is {0}, but must be at least 4", has_side_effect = true} : (tensor<i1>, tensor<i32>) -> ()
  return %x : tensor<?xf32>
}

// -----

// UNCHECKED: jaxlib cannot refine the original past its calls.
// CHECK-LABEL: @through_calls
// CHECK-SAME: -> tensor<3xf32>
// CHECK: stablehlo.tan %arg0 : tensor<3xf32>
// CHECK: @Sharding({{.*}}) {mhlo.sharding = "{replicated}"} : (tensor<3xf32>) -> tensor<3xf32>
func.func @through_calls(%x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = stablehlo.custom_call @mhlo.tan(%x) : (tensor<?xf32>) -> tensor<?xf32>
  %1 = stablehlo.custom_call @Sharding(%0) {mhlo.sharding = "{replicated}"} : (tensor<?xf32>) -> tensor<?xf32>
  %2 = stablehlo.negate %1 : tensor<?xf32>
  return %2 : tensor<?xf32>
}
