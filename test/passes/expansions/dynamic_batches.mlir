// RUN: hlo-opt %s --pipeline='expand{target=iree},check-target{target=iree}' | FileCheck %s
// RUN: hlo-opt %s --pipeline='expand{target=%S/Inputs/no_reshape.toml}' | FileCheck %s --check-prefix=UNRESHAPED

// CHECK-LABEL: @embedding_of_any_length
// CHECK: collapsed_slice_dims = [0, 1], start_index_map = [1]
func.func @embedding_of_any_length(%x: tensor<5x3xf32>, %i: tensor<?x1xi32>) -> tensor<?x3xf32> {
  %0 = "stablehlo.gather"(%x, %i) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>} : (tensor<5x3xf32>, tensor<?x1xi32>) -> tensor<?x3xf32>
  return %0 : tensor<?x3xf32>
}

// CHECK-LABEL: @embedding_of_one_length
// CHECK: collapsed_slice_dims = [0], start_index_map = [0]
func.func @embedding_of_one_length(%x: tensor<5x3xf32>, %i: tensor<4x1xi32>) -> tensor<4x3xf32> {
  %0 = "stablehlo.gather"(%x, %i) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>} : (tensor<5x3xf32>, tensor<4x1xi32>) -> tensor<4x3xf32>
  return %0 : tensor<4x3xf32>
}

// CHECK-LABEL: @dense_layer_on_sequences
// CHECK: tensor.reshape %arg0
// CHECK: contracting_dims = [1] x [0] : (tensor<?x8xf32>, tensor<8x4xf32>)
// UNRESHAPED: batching_dims = [0] x [0], contracting_dims = [3] x [1]
// UNRESHAPED: stablehlo.reduce
func.func @dense_layer_on_sequences(%x: tensor<?x2x8xf32>, %w: tensor<8x4xf32>) -> tensor<?x2x4xf32> {
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [2] x [0] : (tensor<?x2x8xf32>, tensor<8x4xf32>) -> tensor<?x2x4xf32>
  return %0 : tensor<?x2x4xf32>
}

// CHECK-LABEL: @two_matrices
// CHECK-NEXT: stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0]
func.func @two_matrices(%x: tensor<?x8xf32>, %w: tensor<8x4xf32>) -> tensor<?x4xf32> {
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<?x8xf32>, tensor<8x4xf32>) -> tensor<?x4xf32>
  return %0 : tensor<?x4xf32>
}
