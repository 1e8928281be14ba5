// RUN: hlo-opt %s --split-input-file --collapse-shape-ops | FileCheck %s

// CHECK-LABEL: @identities_vanish
// CHECK-NEXT: return %arg0
func.func @identities_vanish(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.reshape %x : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = stablehlo.transpose %0, dims = [0, 1] : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %2 = stablehlo.broadcast_in_dim %1, dims = [0, 1] : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %3 = stablehlo.broadcast %2, sizes = [] : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return %3 : tensor<2x3xf32>
}

// CHECK-LABEL: @moving_a_unit_dimension_is_a_reshape
// CHECK-NEXT: stablehlo.reshape %arg0
func.func @moving_a_unit_dimension_is_a_reshape(%x: tensor<1x3xf32>) -> tensor<3x1xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<1x3xf32>) -> tensor<3x1xf32>
  return %0 : tensor<3x1xf32>
}

// CHECK-LABEL: @a_square_transpose_is_no_identity
// CHECK-NEXT: stablehlo.broadcast_in_dim %arg0, dims = [1, 0]
func.func @a_square_transpose_is_no_identity(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// CHECK-LABEL: @permutations_compose
// CHECK-NEXT: stablehlo.transpose %arg0, dims = [1, 2, 0]
// CHECK-NEXT: return
func.func @permutations_compose(%x: tensor<2x2x2xf32>) -> tensor<2x2x2xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0, 2] : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  %1 = stablehlo.broadcast_in_dim %0, dims = [0, 2, 1] : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  return %1 : tensor<2x2x2xf32>
}

// CHECK-LABEL: @one_broadcast_does_it_all
// CHECK-NEXT: stablehlo.broadcast_in_dim %arg0, dims = [0] : (tensor<3xf32>) -> tensor<3x2x4xf32>
// CHECK-NEXT: return
func.func @one_broadcast_does_it_all(%x: tensor<3xf32>) -> tensor<3x2x4xf32> {
  %0 = stablehlo.reshape %x : (tensor<3xf32>) -> tensor<1x3xf32>
  %1 = stablehlo.broadcast_in_dim %0, dims = [0, 1] : (tensor<1x3xf32>) -> tensor<8x3xf32>
  %2 = stablehlo.transpose %1, dims = [1, 0] : (tensor<8x3xf32>) -> tensor<3x8xf32>
  %3 = stablehlo.reshape %2 : (tensor<3x8xf32>) -> tensor<3x2x4xf32>
  return %3 : tensor<3x2x4xf32>
}

// CHECK-LABEL: @transposes_cancel_across_a_reshape
// CHECK-NEXT: stablehlo.reshape %arg0 : (tensor<2x3x4xf32>) -> tensor<6x4xf32>
// CHECK-NEXT: return
func.func @transposes_cancel_across_a_reshape(%x: tensor<2x3x4xf32>) -> tensor<6x4xf32> {
  %0 = stablehlo.transpose %x, dims = [2, 0, 1] : (tensor<2x3x4xf32>) -> tensor<4x2x3xf32>
  %1 = stablehlo.reshape %0 : (tensor<4x2x3xf32>) -> tensor<4x6xf32>
  %2 = stablehlo.transpose %1, dims = [1, 0] : (tensor<4x6xf32>) -> tensor<6x4xf32>
  return %2 : tensor<6x4xf32>
}

// CHECK-LABEL: @an_uneven_reshape_keeps_transposes_apart
// CHECK-NEXT: stablehlo.transpose
// CHECK-NEXT: stablehlo.reshape
// CHECK-NEXT: stablehlo.transpose
func.func @an_uneven_reshape_keeps_transposes_apart(%x: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %1 = stablehlo.reshape %0 : (tensor<3x2xf32>) -> tensor<2x3xf32>
  %2 = stablehlo.transpose %1, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return %2 : tensor<3x2xf32>
}

// CHECK-LABEL: @a_shared_broadcast_is_not_repeated
// CHECK-NEXT: stablehlo.broadcast_in_dim %arg0
// CHECK-NEXT: stablehlo.reshape %0
func.func @a_shared_broadcast_is_not_repeated(%x: tensor<f32>) -> (tensor<4xf32>, tensor<2x2xf32>) {
  %0 = stablehlo.broadcast_in_dim %x, dims = [] : (tensor<f32>) -> tensor<4xf32>
  %1 = stablehlo.reshape %0 : (tensor<4xf32>) -> tensor<2x2xf32>
  return %0, %1 : tensor<4xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: @a_sharded_view_stays
// CHECK-NEXT: stablehlo.reshape %arg0 {mhlo.sharding
// CHECK-NEXT: stablehlo.reshape %0
func.func @a_sharded_view_stays(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.reshape %x {mhlo.sharding = "{replicated}"} : (tensor<4xf32>) -> tensor<2x2xf32>
  %1 = stablehlo.reshape %0 : (tensor<2x2xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----

// CHECK-LABEL: @empty
// CHECK-NEXT: stablehlo.reshape %arg0 : (tensor<0x2xf32>) -> tensor<3x2x0xf32>
// CHECK-NEXT: return
func.func @empty(%x: tensor<0x2xf32>) -> tensor<3x2x0xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<0x2xf32>) -> tensor<2x0xf32>
  %1 = stablehlo.broadcast %0, sizes = [3] : (tensor<2x0xf32>) -> tensor<3x2x0xf32>
  return %1 : tensor<3x2x0xf32>
}

// -----

// CHECK-LABEL: @dynamic_transposes_cancel
// CHECK-NEXT: return %arg0
func.func @dynamic_transposes_cancel(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<?x3xf32>) -> tensor<3x?xf32>
  %1 = stablehlo.transpose %0, dims = [1, 0] : (tensor<3x?xf32>) -> tensor<?x3xf32>
  return %1 : tensor<?x3xf32>
}

// -----

// UNCHECKED: per-axis quantisation cannot be lowered for an engine to run.

!rows = tensor<2x1x!quant.uniform<i8:f32:0, {0.5, 2.0}>>
!columns = tensor<1x2x!quant.uniform<i8:f32:1, {0.5, 2.0}>>

// CHECK-LABEL: @per_axis_quantisation_stays
// CHECK: stablehlo.transpose
func.func @per_axis_quantisation_stays(%x: tensor<2x1xf32>) -> tensor<1x2xf32> {
  %0 = stablehlo.uniform_quantize %x : (tensor<2x1xf32>) -> !rows
  %1 = stablehlo.transpose %0, dims = [1, 0] : (!rows) -> !columns
  %2 = stablehlo.uniform_dequantize %1 : (!columns) -> tensor<1x2xf32>
  return %2 : tensor<1x2xf32>
}
