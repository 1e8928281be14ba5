// RUN: hlo-opt %s --simplify='only=gather' | FileCheck %s

// CHECK-LABEL: @strided(
// CHECK-NEXT: slice %arg0 [1:8:3, 0:2]
// CHECK-NEXT: return
func.func @strided(%x: tensor<9x2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.constant dense<[[1], [4], [7]]> : tensor<3x1xi32>
  %1 = "stablehlo.gather"(%x, %0) {
    dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 2>
  } : (tensor<9x2xf32>, tensor<3x1xi32>) -> tensor<3x2xf32>
  return %1 : tensor<3x2xf32>
}

// CHECK-LABEL: @clamped(
// CHECK-NEXT: slice %arg0 [2:4, 0:2]
// CHECK-NEXT: return
func.func @clamped(%x: tensor<4x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.constant dense<[[2], [99]]> : tensor<2x1xi32>
  %1 = "stablehlo.gather"(%x, %0) {
    dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 2>
  } : (tensor<4x2xf32>, tensor<2x1xi32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// CHECK-LABEL: @by_iota(
// CHECK-NEXT: return %arg0
func.func @by_iota(%x: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %0 = stablehlo.iota dim = 0 : tensor<4x1xi32>
  %1 = "stablehlo.gather"(%x, %0) {
    dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 2>
  } : (tensor<4x2xf32>, tensor<4x1xi32>) -> tensor<4x2xf32>
  return %1 : tensor<4x2xf32>
}

// CHECK-LABEL: @backwards(
// CHECK-NEXT: reverse %arg0, dims = [0]
// CHECK-NEXT: return
func.func @backwards(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.constant dense<[[2], [1], [0]]> : tensor<3x1xi32>
  %1 = "stablehlo.gather"(%x, %0) {
    dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 2>
  } : (tensor<3x2xf32>, tensor<3x1xi32>) -> tensor<3x2xf32>
  return %1 : tensor<3x2xf32>
}

// CHECK-LABEL: @repeated(
// CHECK-NEXT: broadcast_in_dim %arg0
// CHECK-NEXT: return
func.func @repeated(%x: tensor<1x2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.constant dense<[[0], [0], [0]]> : tensor<3x1xi32>
  %1 = "stablehlo.gather"(%x, %0) {
    dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 2>
  } : (tensor<1x2xf32>, tensor<3x1xi32>) -> tensor<3x2xf32>
  return %1 : tensor<3x2xf32>
}

// CHECK-LABEL: @transposed(
// CHECK-NEXT: reshape %arg0
// CHECK-NEXT: transpose
// CHECK-NEXT: return
func.func @transposed(%x: tensor<6xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.constant dense<[[0, 3], [1, 4], [2, 5]]> : tensor<3x2xi32>
  %1 = "stablehlo.gather"(%x, %0) {
    dimension_numbers = #stablehlo.gather<offset_dims = [], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 2>,
    slice_sizes = array<i64: 1>
  } : (tensor<6xf32>, tensor<3x2xi32>) -> tensor<3x2xf32>
  return %1 : tensor<3x2xf32>
}

// CHECK-LABEL: @uneven(
// CHECK-NEXT: constant
// CHECK-NEXT: gather
func.func @uneven(%x: tensor<9x2xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.constant dense<[[1], [4], [8]]> : tensor<3x1xi32>
  %1 = "stablehlo.gather"(%x, %0) {
    dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 2>
  } : (tensor<9x2xf32>, tensor<3x1xi32>) -> tensor<3x2xf32>
  return %1 : tensor<3x2xf32>
}

// CHECK-LABEL: @one_index(
// CHECK-NEXT: constant dense<0>
// CHECK-NEXT: dynamic_slice %arg0, %arg1, %c,
// CHECK-NEXT: return
func.func @one_index(%x: tensor<9x2xf32>, %y: tensor<i32>) -> tensor<1x2xf32> {
  %0 = stablehlo.reshape %y : (tensor<i32>) -> tensor<1x1xi32>
  %1 = "stablehlo.gather"(%x, %0) {
    dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 2>
  } : (tensor<9x2xf32>, tensor<1x1xi32>) -> tensor<1x2xf32>
  return %1 : tensor<1x2xf32>
}

// CHECK-LABEL: @index_vector_added(
// CHECK-NEXT: gather"(%arg0, %arg1)
// CHECK-NEXT: return
func.func @index_vector_added(%x: tensor<9x2xf32>, %y: tensor<3xi32>) -> tensor<3x2xf32> {
  %0 = stablehlo.reshape %y : (tensor<3xi32>) -> tensor<3x1xi32>
  %1 = "stablehlo.gather"(%x, %0) {
    dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 2>
  } : (tensor<9x2xf32>, tensor<3x1xi32>) -> tensor<3x2xf32>
  return %1 : tensor<3x2xf32>
}

// CHECK-LABEL: @indices_regrouped(
// CHECK-NEXT: reshape
// CHECK-NEXT: gather
func.func @indices_regrouped(%x: tensor<9x2xf32>, %y: tensor<2x2xi32>) -> tensor<4x2xf32> {
  %0 = stablehlo.reshape %y : (tensor<2x2xi32>) -> tensor<4x1xi32>
  %1 = "stablehlo.gather"(%x, %0) {
    dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 2>
  } : (tensor<9x2xf32>, tensor<4x1xi32>) -> tensor<4x2xf32>
  return %1 : tensor<4x2xf32>
}

// CHECK-LABEL: @unit_window_dropped(
// CHECK-NEXT: gather
// CHECK-SAME: collapsed_slice_dims = [0]
// CHECK-NEXT: return
func.func @unit_window_dropped(%x: tensor<9x2xf32>, %y: tensor<3xi32>) -> tensor<3x2xf32> {
  %0 = "stablehlo.gather"(%x, %y) {
    dimension_numbers = #stablehlo.gather<offset_dims = [1, 2], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 2>
  } : (tensor<9x2xf32>, tensor<3xi32>) -> tensor<3x1x2xf32>
  %1 = stablehlo.reshape %0 : (tensor<3x1x2xf32>) -> tensor<3x2xf32>
  return %1 : tensor<3x2xf32>
}

// CHECK-LABEL: @result_flattened(
// CHECK-NEXT: gather
// CHECK-NEXT: reshape
func.func @result_flattened(%x: tensor<9x2xf32>, %y: tensor<3xi32>) -> tensor<6xf32> {
  %0 = "stablehlo.gather"(%x, %y) {
    dimension_numbers = #stablehlo.gather<offset_dims = [1, 2], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 2>
  } : (tensor<9x2xf32>, tensor<3xi32>) -> tensor<3x1x2xf32>
  %1 = stablehlo.reshape %0 : (tensor<3x1x2xf32>) -> tensor<6xf32>
  return %1 : tensor<6xf32>
}
