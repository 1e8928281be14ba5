// RUN: hlo-opt %s --choose-forms='target=%S/Inputs/all.toml only=weight-as-kn,pack-weight' | FileCheck %s --check-prefixes=CHECK,KN
// RUN: hlo-opt %s --choose-forms='target=%S/Inputs/all.toml only=weight-as-nk,pack-weight' | FileCheck %s --check-prefixes=CHECK,NK
// RUN: hlo-opt %s --choose-forms='target=%S/Inputs/all.toml only=weight-first,pack-weight' | FileCheck %s --check-prefixes=CHECK,FIRST
// RUN: hlo-opt %s --choose-forms='target=%S/Inputs/all.toml only=swap-dot-operands' | FileCheck %s --check-prefix=SWAP

// CHECK-LABEL: @constant_weight(
// KN-NEXT: constant {{.*}} : tensor<3x2xf32>
// KN-NEXT: dot_general %arg0, {{.*}} contracting_dims = [1] x [0]
// NK: constant dense<{{\[\[}}1.000000e+00, 3.000000e+00, 5.000000e+00], {{.*}} : tensor<2x3xf32>
// NK-NEXT: dot_general %arg0, {{.*}} contracting_dims = [1] x [1], precision = [HIGH, DEFAULT]
// FIRST: constant {{.*}} : tensor<2x3xf32>
// FIRST-NEXT: dot_general {{.*}}, %arg0, contracting_dims = [1] x [1], precision = [DEFAULT, HIGH]
// FIRST-NEXT: transpose
// CHECK-NEXT: return
func.func @constant_weight(%x: tensor<4x3xf32>) -> tensor<4x2xf32> {
  %w = stablehlo.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]> : tensor<3x2xf32>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0], precision = [HIGH, DEFAULT] : (tensor<4x3xf32>, tensor<3x2xf32>) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}

// CHECK-LABEL: @attention(
// KN-NEXT: transpose %arg0, dims = [1, 0, 2]
// KN-NEXT: transpose %arg1, dims = [1, 2, 0]
// KN-NEXT: dot_general {{.*}} batching_dims = [0] x [0], contracting_dims = [2] x [1]
// NK-NEXT: transpose %arg0, dims = [1, 0, 2]
// NK-NEXT: transpose %arg1, dims = [1, 0, 2]
// NK-NEXT: dot_general {{.*}} batching_dims = [0] x [0], contracting_dims = [2] x [2]
// FIRST-NEXT: dot_general %arg0, %arg1
// CHECK-NEXT: return
func.func @attention(%q: tensor<4x2x3xf32>, %k: tensor<5x2x3xf32>) -> tensor<2x4x5xf32> {
  %y = stablehlo.dot_general %q, %k, batching_dims = [1] x [1], contracting_dims = [2] x [2] : (tensor<4x2x3xf32>, tensor<5x2x3xf32>) -> tensor<2x4x5xf32>
  return %y : tensor<2x4x5xf32>
}

// SWAP-LABEL: @attention(
// SWAP-NEXT: dot_general %arg0, %arg1
// SWAP-LABEL: @values(
// SWAP-NEXT: %[[V:.*]] = stablehlo.transpose %arg0, dims = [1, 0, 2]
// SWAP-NEXT: dot_general %arg1, %[[V]], batching_dims = [0] x [0], contracting_dims = [2] x [1]
// SWAP-NEXT: transpose {{.*}} dims = [0, 2, 1]
func.func @values(%v: tensor<5x2x3xf32>, %p: tensor<2x4x5xf32>) -> tensor<2x3x4xf32> {
  %y = stablehlo.dot_general %v, %p, batching_dims = [1] x [0], contracting_dims = [0] x [2] : (tensor<5x2x3xf32>, tensor<2x4x5xf32>) -> tensor<2x3x4xf32>
  return %y : tensor<2x3x4xf32>
}

// CHECK-LABEL: @narrow_operands_keep_their_wide_sum(
// CHECK: dot_general {{.*}}bf16>) -> tensor<4x2xf32>
func.func @narrow_operands_keep_their_wide_sum(%x: tensor<4x3xbf16>, %w: tensor<3x2xbf16>) -> tensor<4x2xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<4x3xbf16>, tensor<3x2xbf16>) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}

// CHECK-LABEL: @complex_numbers_stay(
// CHECK-NEXT: dot_general %arg0, %arg1
// CHECK-NEXT: return
func.func @complex_numbers_stay(%x: tensor<3x4xcomplex<f32>>, %w: tensor<3x2xcomplex<f32>>) -> tensor<4x2xcomplex<f32>> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [0] x [0] : (tensor<3x4xcomplex<f32>>, tensor<3x2xcomplex<f32>>) -> tensor<4x2xcomplex<f32>>
  return %y : tensor<4x2xcomplex<f32>>
}

// CHECK-LABEL: @an_annotation_would_be_lost(
// FIRST-NEXT: constant {{.*}} : tensor<3x2xf32>
// FIRST-NEXT: dot_general %arg0
func.func @an_annotation_would_be_lost(%x: tensor<4x3xf32>) -> tensor<4x2xf32> {
  %w = stablehlo.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]> : tensor<3x2xf32>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] {mhlo.sharding = "{replicated}"} : (tensor<4x3xf32>, tensor<3x2xf32>) -> tensor<4x2xf32>
  return %y : tensor<4x2xf32>
}
