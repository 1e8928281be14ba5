// RUN: hlo-opt %s --pipeline='precompile{target=%S/Inputs/straight.toml}' | FileCheck %s

// CHECK-LABEL: @a_few_rows_are_sliced
// CHECK-COUNT-2: stablehlo.dynamic_slice
func.func @a_few_rows_are_sliced(%x: tensor<4x3xf32>, %i: tensor<2x1xi32>) -> tensor<2x3xf32> {
  %0 = "stablehlo.gather"(%x, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>}> : (tensor<4x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

// CHECK-LABEL: @infinities_stay_in_their_rows
// CHECK-COUNT-2: stablehlo.dot_general
func.func @infinities_stay_in_their_rows(%x: tensor<4x3xf32>, %i: tensor<17x1xi32>) -> tensor<17x3xf32> {
  %0 = "stablehlo.gather"(%x, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>}> : (tensor<4x3xf32>, tensor<17x1xi32>) -> tensor<17x3xf32>
  return %0 : tensor<17x3xf32>
}

// CHECK-LABEL: @finite_weights_need_one_product
// CHECK: stablehlo.dot_general
// CHECK-NOT: stablehlo.dot_general
func.func @finite_weights_need_one_product(%i: tensor<17x1xui8>) -> tensor<17x2xf32> {
  %x = stablehlo.constant dense<[[1.0, 0.0], [-2.5, 3.0], [4.0, 5.0]]> : tensor<3x2xf32>
  %0 = "stablehlo.gather"(%x, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2>}> : (tensor<3x2xf32>, tensor<17x1xui8>) -> tensor<17x2xf32>
  return %0 : tensor<17x2xf32>
}

// CHECK-LABEL: @batched_windows_of_booleans
// CHECK: stablehlo.dot_general
func.func @batched_windows_of_booleans(%x: tensor<2x5x4xi1>, %i: tensor<2x2x5xi32>) -> tensor<2x2x5x2xi1> {
  %0 = "stablehlo.gather"(%x, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 3], operand_batching_dims = [0], start_indices_batching_dims = [1], start_index_map = [2, 1], index_vector_dim = 0>, slice_sizes = array<i64: 1, 2, 2>}> : (tensor<2x5x4xi1>, tensor<2x2x5xi32>) -> tensor<2x2x5x2xi1>
  return %0 : tensor<2x2x5x2xi1>
}

// CHECK-LABEL: @sums
// CHECK: stablehlo.dot_general
func.func @sums(%x: tensor<4x3xf32>, %i: tensor<3x1xi32>, %u: tensor<3x3xf32>) -> tensor<4x3xf32> {
  %0 = "stablehlo.scatter"(%x, %i, %u) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) : (tensor<4x3xf32>, tensor<3x1xi32>, tensor<3x3xf32>) -> tensor<4x3xf32>
  return %0 : tensor<4x3xf32>
}

// CHECK-LABEL: @the_last_update_wins
// CHECK: stablehlo.dot_general
func.func @the_last_update_wins(%x: tensor<4x3xi32>, %i: tensor<5x1xi32>, %u: tensor<5x3xi32>) -> tensor<4x3xi32> {
  %0 = "stablehlo.scatter"(%x, %i, %u) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    stablehlo.return %b : tensor<i32>
  }) : (tensor<4x3xi32>, tensor<5x1xi32>, tensor<5x3xi32>) -> tensor<4x3xi32>
  return %0 : tensor<4x3xi32>
}

// CHECK-LABEL: @one_window_is_an_update
// CHECK: stablehlo.dynamic_update_slice
func.func @one_window_is_an_update(%x: tensor<2x4x3xf32>, %i: tensor<1xi32>, %u: tensor<2x3xf32>) -> tensor<2x4x3xf32> {
  %0 = "stablehlo.scatter"(%x, %i, %u) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0, 1], inserted_window_dims = [1], scatter_dims_to_operand_dims = [1], index_vector_dim = 0>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) : (tensor<2x4x3xf32>, tensor<1xi32>, tensor<2x3xf32>) -> tensor<2x4x3xf32>
  return %0 : tensor<2x4x3xf32>
}

// CHECK-LABEL: @other_bodies_take_one_update_at_a_time
// CHECK-COUNT-2: stablehlo.dynamic_update_slice
func.func @other_bodies_take_one_update_at_a_time(%x: tensor<2x3xi32>, %i: tensor<2x1xi32>, %u: tensor<2x2xi32>) -> tensor<2x3xi32> {
  %0 = "stablehlo.scatter"(%x, %i, %u) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], inserted_window_dims = [1], scatter_dims_to_operand_dims = [1], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.subtract %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) : (tensor<2x3xi32>, tensor<2x1xi32>, tensor<2x2xi32>) -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}
