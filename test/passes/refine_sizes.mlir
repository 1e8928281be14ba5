// RUN: hlo-opt %s --split-input-file --verify-diagnostics --refine-shapes --input-shape=5 | FileCheck %s

// A leading integer is data, unless something shows that it is a size.
// CHECK-LABEL: @start_of_a_slice
// CHECK: stablehlo.dynamic_slice
module @jit_f {
  func.func @start_of_a_slice(%i: tensor<i32>, %x: tensor<?xf32>) -> tensor<?xf32> {
    %start = stablehlo.reshape %i : (tensor<i32>) -> tensor<1xi32>
    %one = stablehlo.constant dense<1> : tensor<1xi32>
    %limit = stablehlo.add %start, %one : tensor<1xi32>
    %0 = stablehlo.real_dynamic_slice %x, %start, %limit, %one : (tensor<?xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
    return %0 : tensor<?xf32>
  }
}

// -----

// CHECK-LABEL: @padding_value
// CHECK: stablehlo.pad %arg1, %arg0
module @jit_f {
  func.func @padding_value(%fill: tensor<i32>, %x: tensor<?xi32>) -> tensor<?xi32> {
    %one = stablehlo.constant dense<1> : tensor<1xi32>
    %0 = stablehlo.dynamic_pad %x, %fill, %one, %one, %one : (tensor<?xi32>, tensor<i32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xi32>
    return %0 : tensor<?xi32>
  }
}

// -----

// UNCHECKED: the shape of the result depends on data.
// CHECK-LABEL: @length_of_a_prefix
// CHECK: stablehlo.reshape %arg0
func.func @length_of_a_prefix(%k: tensor<i32>, %x: tensor<?xf32>) -> tensor<?xf32> {
  %limit = stablehlo.reshape %k : (tensor<i32>) -> tensor<1xi32>
  %zero = stablehlo.constant dense<0> : tensor<1xi32>
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  // expected-warning @+1 {{if arg0 is always the same, give it with --input-shape arg0=N}}
  %0 = stablehlo.real_dynamic_slice %x, %zero, %limit, %one : (tensor<?xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

// UNCHECKED: the result no longer depends on the first argument.
// CHECK-LABEL: @older_jax
// CHECK-NEXT: stablehlo.iota dim = 0 : tensor<5xf32>
module @jit_f {
  // expected-warning @+1 {{arg0 is taken to be the size 5}}
  func.func @older_jax(%n: tensor<i32>, %x: tensor<?xf32> {mhlo.sharding = ""}) -> tensor<?xf32> {
    %shape = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
    %0 = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
    return %0 : tensor<?xf32>
  }
}

// -----

// UNCHECKED: the result no longer depends on the first argument.
// CHECK-LABEL: @marked
// CHECK-NEXT: stablehlo.iota dim = 0 : tensor<5xf32>
// expected-warning @+1 {{arg0 is taken to be the size 5}}
func.func @marked(%n: tensor<i32> {jax.global_constant = "b"}, %x: tensor<?xf32>) -> tensor<?xf32> {
  %shape = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
  %0 = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

// An op keeps its annotations, even if a size is folded from it.
// CHECK-LABEL: @annotated_integers
// CHECK-DAG: %[[N:.*]] = stablehlo.get_dimension_size %arg0, dim = 0 {mhlo.sharding = "{maximal device=0}"} : (tensor<5xf32>)
// CHECK-DAG: %[[TWO:.*]] = stablehlo.constant {mhlo.frontend_attributes = {a = "b"}} dense<2>
// CHECK: %[[TWICE:.*]] = stablehlo.multiply %[[N]], %[[TWO]] {mhlo.sharding = "{replicated}"}
// CHECK: %[[IOTA:.*]] = stablehlo.iota dim = 0 : tensor<10xf32>
// CHECK-NEXT: return %[[IOTA]], %[[TWICE]]
func.func @annotated_integers(%x: tensor<?xf32>) -> (tensor<?xf32>, tensor<i32>) {
  %n = stablehlo.get_dimension_size %x, dim = 0 {mhlo.sharding = "{maximal device=0}"} : (tensor<?xf32>) -> tensor<i32>
  %two = stablehlo.constant {mhlo.frontend_attributes = {a = "b"}} dense<2> : tensor<i32>
  %twice = stablehlo.multiply %n, %two {mhlo.sharding = "{replicated}"} : tensor<i32>
  %shape = stablehlo.reshape %twice {mhlo.sharding = "{replicated}"} : (tensor<i32>) -> tensor<1xi32>
  %0 = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  return %0, %twice : tensor<?xf32>, tensor<i32>
}

// -----

// CHECK-LABEL: @annotated_limit
// CHECK: stablehlo.dynamic_slice {{.*}} -> tensor<1xf32>
func.func @annotated_limit(%x: tensor<?xf32>, %start: tensor<1xi32>) -> tensor<?xf32> {
  %one = stablehlo.constant {mhlo.frontend_attributes = {a = "b"}} dense<1> : tensor<1xi32>
  %limit = stablehlo.add %start, %one {mhlo.frontend_attributes = {a = "b"}} : tensor<1xi32>
  %0 = stablehlo.real_dynamic_slice %x, %start, %limit, %one : (tensor<?xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
