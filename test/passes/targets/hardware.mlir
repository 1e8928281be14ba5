// RUN: hlo-opt %s --pipeline='optimize{target=%S/Inputs/hardware.toml}' | FileCheck %s

// CHECK-LABEL: @reshapes_merge_after_a_refused_broadcast
// CHECK-NEXT: stablehlo.broadcast_in_dim
// CHECK-NEXT: stablehlo.reshape
// CHECK-NEXT: return
func.func @reshapes_merge_after_a_refused_broadcast(%x: tensor<3xf32>) -> tensor<2x2x3xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xf32>) -> tensor<4x3xf32>
  %1 = stablehlo.reshape %0 : (tensor<4x3xf32>) -> tensor<12xf32>
  %2 = stablehlo.reshape %1 : (tensor<12xf32>) -> tensor<2x2x3xf32>
  return %2 : tensor<2x2x3xf32>
}

// CHECK-LABEL: @a_dot_stays_plain
// CHECK: stablehlo.dot_general {{.*}} (tensor<6x4xf32>, tensor<4x5xf32>)
func.func @a_dot_stays_plain(%x: tensor<2x3x4xf32>, %w: tensor<4x5xf32>) -> tensor<2x3x5xf32> {
  %0 = stablehlo.reshape %x : (tensor<2x3x4xf32>) -> tensor<6x4xf32>
  %1 = stablehlo.dot_general %0, %w, contracting_dims = [1] x [0] : (tensor<6x4xf32>, tensor<4x5xf32>) -> tensor<6x5xf32>
  %2 = stablehlo.reshape %1 : (tensor<6x5xf32>) -> tensor<2x3x5xf32>
  return %2 : tensor<2x3x5xf32>
}
