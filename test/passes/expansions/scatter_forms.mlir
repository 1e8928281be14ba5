// RUN: hlo-opt %s --split-input-file --pipeline='expand{target=iree},check-target{target=iree}' | FileCheck %s

// CHECK-LABEL: @unknown_indices_get_spare_rows
// CHECK: stablehlo.concatenate
// CHECK: stablehlo.clamp
// CHECK-NOT: unique_indices = true
// CHECK: -> tensor<7x3xf32>
// CHECK: stablehlo.slice %{{.*}} [1:6, 0:3]
func.func @unknown_indices_get_spare_rows(%x: tensor<5x3xf32>, %i: tensor<2x1xi32>, %u: tensor<2x3xf32>) -> tensor<5x3xf32> {
  %0 = "stablehlo.scatter"(%x, %i, %u) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.subtract %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {unique_indices = true, scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<5x3xf32>, tensor<2x1xi32>, tensor<2x3xf32>) -> tensor<5x3xf32>
  return %0 : tensor<5x3xf32>
}

// -----

// CHECK-LABEL: @rows_in_bounds_stay
// CHECK-NOT: stablehlo.concatenate
// CHECK: "stablehlo.scatter"(%arg0
// CHECK-SAME: unique_indices = true
func.func @rows_in_bounds_stay(%x: tensor<5x3xf32>, %j: tensor<2x1xi32>, %u: tensor<2x3xf32>) -> tensor<5x3xf32> {
  %i = stablehlo.constant dense<[[4], [0]]> : tensor<2x1xi32>
  %0 = "stablehlo.scatter"(%x, %i, %u) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {unique_indices = true, scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<5x3xf32>, tensor<2x1xi32>, tensor<2x3xf32>) -> tensor<5x3xf32>
  return %0 : tensor<5x3xf32>
}

// -----

// CHECK-LABEL: @one_past_the_end
// CHECK: stablehlo.clamp
func.func @one_past_the_end(%x: tensor<5x3xf32>, %j: tensor<2x1xi32>, %u: tensor<2x3xf32>) -> tensor<5x3xf32> {
  %i = stablehlo.constant dense<[[5], [0]]> : tensor<2x1xi32>
  %0 = "stablehlo.scatter"(%x, %i, %u) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<5x3xf32>, tensor<2x1xi32>, tensor<2x3xf32>) -> tensor<5x3xf32>
  return %0 : tensor<5x3xf32>
}

// -----

// CHECK-LABEL: @a_sum_that_may_wrap_proves_nothing
// CHECK: stablehlo.clamp
func.func @a_sum_that_may_wrap_proves_nothing(%x: tensor<5x3xf32>, %j: tensor<2x1xi32>, %u: tensor<2x3xf32>) -> tensor<5x3xf32> {
  %zero = stablehlo.constant dense<0> : tensor<2x1xi32>
  %one = stablehlo.constant dense<1> : tensor<2x1xi32>
  %four = stablehlo.constant dense<4> : tensor<2x1xi32>
  %positive = stablehlo.maximum %j, %zero : tensor<2x1xi32>
  %next = stablehlo.add %positive, %one : tensor<2x1xi32>
  %i = stablehlo.minimum %next, %four : tensor<2x1xi32>
  %0 = "stablehlo.scatter"(%x, %i, %u) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<5x3xf32>, tensor<2x1xi32>, tensor<2x3xf32>) -> tensor<5x3xf32>
  return %0 : tensor<5x3xf32>
}

// -----

// CHECK-LABEL: @columns_become_rows
// CHECK: stablehlo.transpose
// CHECK-NOT: stablehlo.concatenate
// CHECK: unique_indices = true
// CHECK: (tensor<5x3xf32>, tensor<2x1xi32>, tensor<2x3xf32>)
// CHECK: stablehlo.transpose
func.func @columns_become_rows(%x: tensor<3x5xf32>, %j: tensor<2x1xi32>, %u: tensor<3x2xf32>) -> tensor<3x5xf32> {
  %i = stablehlo.constant dense<[[4], [0]]> : tensor<2x1xi32>
  %0 = "stablehlo.scatter"(%x, %i, %u) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {unique_indices = true, scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], inserted_window_dims = [1], scatter_dims_to_operand_dims = [1], index_vector_dim = 1>} : (tensor<3x5xf32>, tensor<2x1xi32>, tensor<3x2xf32>) -> tensor<3x5xf32>
  return %0 : tensor<3x5xf32>
}

// -----

// CHECK-LABEL: @a_window_that_is_inside_is_not_tested
// CHECK-NOT: stablehlo.select
// CHECK: stablehlo.dynamic_update_slice
func.func @a_window_that_is_inside_is_not_tested(%x: tensor<5xf32>, %j: tensor<1xi64>, %u: tensor<3xf32>) -> tensor<5xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i64>
  %two = stablehlo.constant dense<2> : tensor<i64>
  %i = stablehlo.clamp %zero, %j, %two : (tensor<i64>, tensor<1xi64>, tensor<i64>) -> tensor<1xi64>
  %0 = "stablehlo.scatter"(%x, %i, %u) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 0>} : (tensor<5xf32>, tensor<1xi64>, tensor<3xf32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}

// -----

// CHECK-LABEL: @batching
// CHECK: stablehlo.iota
// CHECK: stablehlo.select
// CHECK: (tensor<10xi32>, tensor<6x1xi32>, tensor<6xi32>)
func.func @batching(%x: tensor<2x5xi32>, %i: tensor<2x3xi32>, %u: tensor<2x3xi32>) -> tensor<2x5xi32> {
  %0 = "stablehlo.scatter"(%x, %i, %u) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [1], input_batching_dims = [0], scatter_indices_batching_dims = [0], scatter_dims_to_operand_dims = [1], index_vector_dim = 2>} : (tensor<2x5xi32>, tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x5xi32>
  return %0 : tensor<2x5xi32>
}

// -----

// CHECK-LABEL: @promotion
// CHECK: (tensor<5x3xi32>, tensor<2x1xi32>, tensor<2x3xi32>)
func.func @promotion(%x: tensor<5x3xi8>, %i: tensor<2x1xi32>, %u: tensor<2x3xi8>) -> tensor<5x3xi32> {
  %0 = "stablehlo.scatter"(%x, %i, %u) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<5x3xi8>, tensor<2x1xi32>, tensor<2x3xi8>) -> tensor<5x3xi32>
  return %0 : tensor<5x3xi32>
}

// -----

// CHECK-LABEL: @no_updates
// CHECK-NEXT: return %arg0
func.func @no_updates(%x: tensor<5x3xf32>, %i: tensor<0x1xi32>, %u: tensor<0x3xf32>) -> tensor<5x3xf32> {
  %0 = "stablehlo.scatter"(%x, %i, %u) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<5x3xf32>, tensor<0x1xi32>, tensor<0x3xf32>) -> tensor<5x3xf32>
  return %0 : tensor<5x3xf32>
}

// -----

// CHECK-LABEL: @variadic
// CHECK-NOT: stablehlo.scatter
// CHECK: stablehlo.while
// CHECK-NOT: stablehlo.scatter
func.func @variadic(%x: tensor<4xf32>, %y: tensor<4xi32>, %i: tensor<6x1xi32>, %u: tensor<6xf32>, %v: tensor<6xi32>) -> (tensor<4xf32>, tensor<4xi32>) {
  %0:2 = "stablehlo.scatter"(%x, %y, %i, %u, %v) ({
  ^bb0(%a: tensor<f32>, %m: tensor<i32>, %b: tensor<f32>, %n: tensor<i32>):
    %keep = stablehlo.compare GE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %c = stablehlo.select %keep, %a, %b : tensor<i1>, tensor<f32>
    %k = stablehlo.select %keep, %m, %n : tensor<i1>, tensor<i32>
    stablehlo.return %c, %k : tensor<f32>, tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<4xf32>, tensor<4xi32>, tensor<6x1xi32>, tensor<6xf32>, tensor<6xi32>) -> (tensor<4xf32>, tensor<4xi32>)
  return %0#0, %0#1 : tensor<4xf32>, tensor<4xi32>
}
