// RUN: hlo-opt %s --choose-forms='target=%S/Inputs/all.toml only=fused-panels-of-8' | FileCheck %s --check-prefixes=CHECK,P8
// RUN: hlo-opt %s --choose-forms='target=%S/Inputs/all.toml only=fused-panels-of-16' | FileCheck %s --check-prefixes=CHECK,P16
// RUN: hlo-opt %s --choose-forms='target=%S/Inputs/all.toml only=fused-panels-of-32' | FileCheck %s --check-prefixes=CHECK,P32
// RUN: hlo-opt %s --choose-forms='target=%S/Inputs/all.toml only=weight-in-panels' | FileCheck %s --check-prefixes=CHECK,P16,FENCED

// CHECK-LABEL: @ragged_columns_are_padded(
// CHECK: pad %arg1, {{.*}} high = [0, 2]
// P8: dot_general {{.*}} (tensor<8x2x3xf32>, tensor<8x3x8xf32>)
// P16: dot_general {{.*}} (tensor<4x2x3xf32>, tensor<4x3x16xf32>)
// P32: dot_general {{.*}} (tensor<2x2x3xf32>, tensor<2x3x32xf32>)
// FENCED-NEXT: optimization_barrier
// CHECK: slice {{.*}} [0:2, 0:62]
func.func @ragged_columns_are_padded(%x: tensor<2x3xf32>, %w: tensor<3x62xf32>) -> tensor<2x62xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x62xf32>) -> tensor<2x62xf32>
  return %y : tensor<2x62xf32>
}

// CHECK-LABEL: @a_transpose_is_kept_from_the_broadcast(
// CHECK: stablehlo.transpose %arg0
// CHECK-NEXT: optimization_barrier
// CHECK-NEXT: broadcast_in_dim
func.func @a_transpose_is_kept_from_the_broadcast(%x: tensor<3x2xf32>, %w: tensor<3x64xf32>) -> tensor<2x64xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [0] x [0] : (tensor<3x2xf32>, tensor<3x64xf32>) -> tensor<2x64xf32>
  return %y : tensor<2x64xf32>
}

// CHECK-LABEL: @too_much_padding(
// CHECK-NEXT: dot_general %arg0, %arg1
func.func @too_much_padding(%x: tensor<2x3xf32>, %w: tensor<3x33xf32>) -> tensor<2x33xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x33xf32>) -> tensor<2x33xf32>
  return %y : tensor<2x33xf32>
}

// CHECK-LABEL: @a_batch(
// CHECK-NEXT: dot_general %arg0, %arg1
func.func @a_batch(%x: tensor<2x2x3xf32>, %w: tensor<2x3x64xf32>) -> tensor<2x2x64xf32> {
  %y = stablehlo.dot_general %x, %w, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<2x2x3xf32>, tensor<2x3x64xf32>) -> tensor<2x2x64xf32>
  return %y : tensor<2x2x64xf32>
}
