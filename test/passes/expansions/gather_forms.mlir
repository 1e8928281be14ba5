// RUN: hlo-opt %s --split-input-file --pipeline='expand{target=iree},check-target{target=iree}' | FileCheck %s

// CHECK-LABEL: @rows_are_clamped
// CHECK: dense<4>
// CHECK: %[[I:.*]] = stablehlo.clamp
// CHECK-NEXT: "stablehlo.gather"(%arg0, %[[I]])
func.func @rows_are_clamped(%x: tensor<5x3xf32>, %i: tensor<2x1xi32>) -> tensor<2x3xf32> {
  %0 = "stablehlo.gather"(%x, %i) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>} : (tensor<5x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

// CHECK-LABEL: @rows_in_bounds_stay
// CHECK-NOT: stablehlo.clamp
func.func @rows_in_bounds_stay(%x: tensor<5x3xf32>, %j: tensor<2x1xi32>) -> tensor<2x3xf32> {
  %i = stablehlo.constant dense<[[4], [0]]> : tensor<2x1xi32>
  %0 = "stablehlo.gather"(%x, %i) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>} : (tensor<5x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// -----

// CHECK-LABEL: @more_rows_than_the_index_type_counts
// CHECK: dense<127>
// CHECK: stablehlo.clamp
func.func @more_rows_than_the_index_type_counts(%x: tensor<200x1xf32>, %i: tensor<2x1xi8>) -> tensor<2x1xf32> {
  %0 = "stablehlo.gather"(%x, %i) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 1>} : (tensor<200x1xf32>, tensor<2x1xi8>) -> tensor<2x1xf32>
  return %0 : tensor<2x1xf32>
}

// -----

// CHECK-LABEL: @parts_of_rows_stay
// CHECK-NEXT: "stablehlo.gather"(%arg0, %arg1)
func.func @parts_of_rows_stay(%x: tensor<5x3xf32>, %i: tensor<2x1xi32>) -> tensor<2x2xf32> {
  %0 = "stablehlo.gather"(%x, %i) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2>} : (tensor<5x3xf32>, tensor<2x1xi32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----

// CHECK-LABEL: @unsigned_indices
// CHECK: stablehlo.clamp
// CHECK: (tensor<2x1xui64>) -> tensor<2x1xi64>
func.func @unsigned_indices(%x: tensor<5x3xf32>, %i: tensor<2x1xui64>) -> tensor<2x2xf32> {
  %0 = "stablehlo.gather"(%x, %i) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2>} : (tensor<5x3xf32>, tensor<2x1xui64>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----

// CHECK-LABEL: @batching_after_the_index_vector
// CHECK: stablehlo.transpose
// CHECK: start_indices_batching_dims = [0]
func.func @batching_after_the_index_vector(%x: tensor<4x5xf32>, %i: tensor<1x4xi32>) -> tensor<4xf32> {
  %0 = "stablehlo.gather"(%x, %i) {dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [1], start_index_map = [1], index_vector_dim = 0>, slice_sizes = array<i64: 1, 1>} : (tensor<4x5xf32>, tensor<1x4xi32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// CHECK-LABEL: @batching_before_it_stays
// CHECK-NEXT: "stablehlo.gather"(%arg0, %arg1)
func.func @batching_before_it_stays(%x: tensor<4x5xf32>, %i: tensor<4x1xi32>) -> tensor<4xf32> {
  %0 = "stablehlo.gather"(%x, %i) {dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 1>} : (tensor<4x5xf32>, tensor<4x1xi32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
