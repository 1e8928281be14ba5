// RUN: hlo-opt %s --split-input-file --legalize-promoted-reductions --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @reduce
// CHECK: stablehlo.convert %arg0 : (tensor<4xi8>) -> tensor<4xi32>
// CHECK-NEXT: stablehlo.convert
// CHECK-NEXT: {mhlo.sharding = "{replicated}"} : (tensor<4xi32>, tensor<i32>) -> tensor<i32>
func.func @reduce(%x: tensor<4xi8>) -> tensor<i32> {
  %init = stablehlo.constant dense<0> : tensor<i8>
  %0 = "stablehlo.reduce"(%x, %init) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %sum : tensor<i32>
  }) {dimensions = array<i64: 0>, mhlo.sharding = "{replicated}"} : (tensor<4xi8>, tensor<i8>) -> tensor<i32>
  return %0 : tensor<i32>
}

// CHECK-LABEL: @no_promotion
// CHECK-NOT: stablehlo.convert
// CHECK: return
func.func @no_promotion(%x: tensor<4xi8>) -> tensor<i8> {
  %init = stablehlo.constant dense<0> : tensor<i8>
  %0 = "stablehlo.reduce"(%x, %init) ({
  ^bb0(%a: tensor<i8>, %b: tensor<i8>):
    %sum = stablehlo.add %a, %b : tensor<i8>
    stablehlo.return %sum : tensor<i8>
  }) {dimensions = array<i64: 0>} : (tensor<4xi8>, tensor<i8>) -> tensor<i8>
  return %0 : tensor<i8>
}

// CHECK-LABEL: @only_the_promoted_operand
// CHECK: (tensor<4xi32>, tensor<4xi16>, tensor<i32>, tensor<i16>) -> (tensor<i32>, tensor<i16>)
func.func @only_the_promoted_operand(%x: tensor<4xi32>, %y: tensor<4xi8>, %p: tensor<i32>, %q: tensor<i8>) -> (tensor<i32>, tensor<i16>) {
  %0:2 = stablehlo.reduce(%x init: %p), (%y init: %q) across dimensions = [0] : (tensor<4xi32>, tensor<4xi8>, tensor<i32>, tensor<i8>) -> (tensor<i32>, tensor<i16>)
    reducer(%a: tensor<i32>, %b: tensor<i32>) (%c: tensor<i16>, %d: tensor<i16>) {
    %high = stablehlo.maximum %a, %b : tensor<i32>
    %low = stablehlo.minimum %c, %d : tensor<i16>
    stablehlo.return %high, %low : tensor<i32>, tensor<i16>
  }
  return %0#0, %0#1 : tensor<i32>, tensor<i16>
}

// CHECK-LABEL: @reduce_window
// CHECK: window_strides = array<i64: 2>
// CHECK: (tensor<4xf64>, tensor<f64>) -> tensor<2xf64>
func.func @reduce_window(%x: tensor<4xf32>) -> tensor<2xf64> {
  %init = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = "stablehlo.reduce_window"(%x, %init) ({
  ^bb0(%a: tensor<f64>, %b: tensor<f64>):
    %sum = stablehlo.add %a, %b : tensor<f64>
    stablehlo.return %sum : tensor<f64>
  }) {window_dimensions = array<i64: 2>, window_strides = array<i64: 2>} : (tensor<4xf32>, tensor<f32>) -> tensor<2xf64>
  return %0 : tensor<2xf64>
}

// CHECK-LABEL: @scatter_keeps_its_indices
// CHECK: (tensor<4xi32>, tensor<2x1xi8>, tensor<2xi32>) -> tensor<4xi32>
func.func @scatter_keeps_its_indices(%x: tensor<4xi8>, %i: tensor<2x1xi8>, %updates: tensor<2xi8>) -> tensor<4xi32> {
  %0 = "stablehlo.scatter"(%x, %i, %updates) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %sum : tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<4xi8>, tensor<2x1xi8>, tensor<2xi8>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// CHECK-LABEL: @select_still_sees_the_narrow_type
// CHECK: stablehlo.select_and_scatter
// CHECK: stablehlo.compare {{.*}} : (tensor<f32>, tensor<f32>)
// CHECK: (tensor<4xf64>, tensor<2xf64>, tensor<f64>) -> tensor<4xf64>
func.func @select_still_sees_the_narrow_type(%x: tensor<4xf32>, %source: tensor<2xf32>) -> tensor<4xf64> {
  %init = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = "stablehlo.select_and_scatter"(%x, %source, %init) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %wins = stablehlo.compare GE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %wins : tensor<i1>
  }, {
  ^bb0(%a: tensor<f64>, %b: tensor<f64>):
    %sum = stablehlo.add %a, %b : tensor<f64>
    stablehlo.return %sum : tensor<f64>
  }) {window_dimensions = array<i64: 2>, window_strides = array<i64: 2>} : (tensor<4xf32>, tensor<2xf32>, tensor<f32>) -> tensor<4xf64>
  return %0 : tensor<4xf64>
}

// -----

// CHECK-LABEL: @dynamic
// CHECK: (tensor<?xi32>, tensor<i32>) -> tensor<i32>
func.func @dynamic(%x: tensor<?xi8>) -> tensor<i32> {
  %init = stablehlo.constant dense<0> : tensor<i8>
  %0 = "stablehlo.reduce"(%x, %init) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %sum : tensor<i32>
  }) {dimensions = array<i64: 0>} : (tensor<?xi8>, tensor<i8>) -> tensor<i32>
  return %0 : tensor<i32>
}

// -----

// UNCHECKED: no engine runs a promotion that cannot be made explicit.

// CHECK-LABEL: @select_would_see_rounded_values
// CHECK-NOT: stablehlo.convert
// CHECK: return
func.func @select_would_see_rounded_values(%x: tensor<4xf16>, %source: tensor<2xf16>) -> tensor<4xbf16> {
  %init = stablehlo.constant dense<0.0> : tensor<f16>
  // expected-warning @below {{promotion stays: bf16 cannot hold every f16}}
  %0 = "stablehlo.select_and_scatter"(%x, %source, %init) ({
  ^bb0(%a: tensor<f16>, %b: tensor<f16>):
    %wins = stablehlo.compare GE, %a, %b : (tensor<f16>, tensor<f16>) -> tensor<i1>
    stablehlo.return %wins : tensor<i1>
  }, {
  ^bb0(%a: tensor<bf16>, %b: tensor<bf16>):
    %sum = stablehlo.add %a, %b : tensor<bf16>
    stablehlo.return %sum : tensor<bf16>
  }) {window_dimensions = array<i64: 2>, window_strides = array<i64: 2>} : (tensor<4xf16>, tensor<2xf16>, tensor<f16>) -> tensor<4xbf16>
  return %0 : tensor<4xbf16>
}

// -----

// UNCHECKED: collectives need several devices.

// CHECK-LABEL: @all_reduce
// CHECK-NEXT: stablehlo.convert
// CHECK-NEXT: "stablehlo.all_reduce"(%0) {{.*}}use_global_device_ids
// CHECK: (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NOT: stablehlo.all_reduce
func.func @all_reduce(%x: tensor<4xbf16>) -> tensor<4xf32> {
  %0 = "stablehlo.all_reduce"(%x) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>, use_global_device_ids} : (tensor<4xbf16>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @reduce_scatter
// CHECK-NEXT: stablehlo.convert
// CHECK: (tensor<4xf32>) -> tensor<2xf32>
func.func @reduce_scatter(%x: tensor<4xbf16>) -> tensor<2xf32> {
  %0 = "stablehlo.reduce_scatter"(%x) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, scatter_dimension = 0 : i64} : (tensor<4xbf16>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
