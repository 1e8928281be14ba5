// RUN: hlo-opt %s --simplify='only=updates' | FileCheck %s

// CHECK-LABEL: @clamped_start(
// CHECK-NEXT: slice %arg0 [4:6, 0:3]
// CHECK-NEXT: return
func.func @clamped_start(%x: tensor<6x3xf32>, %y: tensor<i32>) -> tensor<2x3xf32> {
  %0 = stablehlo.constant dense<9> : tensor<i32>
  %1 = stablehlo.dynamic_slice %x, %0, %y, sizes = [2, 3] : (tensor<6x3xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// CHECK-LABEL: @negative_start(
// CHECK-NEXT: slice %arg0 [0:2]
// CHECK-NEXT: return
func.func @negative_start(%x: tensor<6xf32>) -> tensor<2xf32> {
  %0 = stablehlo.constant dense<-2> : tensor<i32>
  %1 = stablehlo.dynamic_slice %x, %0, sizes = [2] : (tensor<6xf32>, tensor<i32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: @read_back(
// CHECK-NEXT: return %arg1
func.func @read_back(%x: tensor<6xf32>, %y: tensor<2xf32>, %z: tensor<i32>) -> tensor<2xf32> {
  %0 = stablehlo.dynamic_update_slice %x, %y, %z : (tensor<6xf32>, tensor<2xf32>, tensor<i32>) -> tensor<6xf32>
  %1 = stablehlo.dynamic_slice %0, %z, sizes = [2] : (tensor<6xf32>, tensor<i32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: @read_back_less(
// CHECK-NEXT: dynamic_update_slice
// CHECK-NEXT: dynamic_slice
func.func @read_back_less(%x: tensor<6xf32>, %y: tensor<2xf32>, %z: tensor<i32>) -> tensor<1xf32> {
  %0 = stablehlo.dynamic_update_slice %x, %y, %z : (tensor<6xf32>, tensor<2xf32>, tensor<i32>) -> tensor<6xf32>
  %1 = stablehlo.dynamic_slice %0, %z, sizes = [1] : (tensor<6xf32>, tensor<i32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}

// CHECK-LABEL: @full_update(
// CHECK-NEXT: return %arg1
func.func @full_update(%x: tensor<6xf32>, %y: tensor<6xf32>, %z: tensor<i32>) -> tensor<6xf32> {
  %0 = stablehlo.dynamic_update_slice %x, %y, %z : (tensor<6xf32>, tensor<6xf32>, tensor<i32>) -> tensor<6xf32>
  return %0 : tensor<6xf32>
}

// CHECK-LABEL: @write_back(
// CHECK-NEXT: return %arg0
func.func @write_back(%x: tensor<6xf32>, %y: tensor<i32>) -> tensor<6xf32> {
  %0 = stablehlo.dynamic_slice %x, %y, sizes = [2] : (tensor<6xf32>, tensor<i32>) -> tensor<2xf32>
  %1 = stablehlo.dynamic_update_slice %x, %0, %y : (tensor<6xf32>, tensor<2xf32>, tensor<i32>) -> tensor<6xf32>
  return %1 : tensor<6xf32>
}

// CHECK-LABEL: @overwritten(
// CHECK-NEXT: dynamic_update_slice %arg0, %arg2
// CHECK-NEXT: return
func.func @overwritten(%x: tensor<6xf32>, %y: tensor<2xf32>, %z: tensor<3xf32>, %w: tensor<i32>) -> tensor<6xf32> {
  %0 = stablehlo.dynamic_update_slice %x, %y, %w : (tensor<6xf32>, tensor<2xf32>, tensor<i32>) -> tensor<6xf32>
  %1 = stablehlo.dynamic_update_slice %0, %z, %w : (tensor<6xf32>, tensor<3xf32>, tensor<i32>) -> tensor<6xf32>
  return %1 : tensor<6xf32>
}

// CHECK-LABEL: @partly_overwritten(
// CHECK-NEXT: dynamic_update_slice
// CHECK-NEXT: dynamic_update_slice
func.func @partly_overwritten(%x: tensor<6xf32>, %y: tensor<3xf32>, %z: tensor<2xf32>, %w: tensor<i32>) -> tensor<6xf32> {
  %0 = stablehlo.dynamic_update_slice %x, %y, %w : (tensor<6xf32>, tensor<3xf32>, tensor<i32>) -> tensor<6xf32>
  %1 = stablehlo.dynamic_update_slice %0, %z, %w : (tensor<6xf32>, tensor<2xf32>, tensor<i32>) -> tensor<6xf32>
  return %1 : tensor<6xf32>
}

// CHECK-LABEL: @into_splat(
// CHECK-NEXT: constant
// CHECK-NEXT: pad %arg0, %cst, low = [1], high = [3]
// CHECK-NEXT: return
func.func @into_splat(%x: tensor<2xf32>) -> tensor<6xf32> {
  %0 = stablehlo.constant dense<0.0> : tensor<6xf32>
  %1 = stablehlo.constant dense<1> : tensor<i32>
  %2 = stablehlo.dynamic_update_slice %0, %x, %1 : (tensor<6xf32>, tensor<2xf32>, tensor<i32>) -> tensor<6xf32>
  return %2 : tensor<6xf32>
}

// CHECK-LABEL: @over_a_piece(
// CHECK-NEXT: concatenate %arg0, %arg2
// CHECK-NEXT: return
func.func @over_a_piece(%x: tensor<2xf32>, %y: tensor<3xf32>, %z: tensor<3xf32>) -> tensor<5xf32> {
  %0 = stablehlo.concatenate %x, %y, dim = 0 : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32>
  %1 = stablehlo.constant dense<2> : tensor<i32>
  %2 = stablehlo.dynamic_update_slice %0, %z, %1 : (tensor<5xf32>, tensor<3xf32>, tensor<i32>) -> tensor<5xf32>
  return %2 : tensor<5xf32>
}

// CHECK-LABEL: @into_the_middle(
// CHECK-NEXT: constant
// CHECK-NEXT: dynamic_update_slice
func.func @into_the_middle(%x: tensor<6xf32>, %y: tensor<2xf32>) -> tensor<6xf32> {
  %0 = stablehlo.constant dense<2> : tensor<i32>
  %1 = stablehlo.dynamic_update_slice %x, %y, %0 : (tensor<6xf32>, tensor<2xf32>, tensor<i32>) -> tensor<6xf32>
  return %1 : tensor<6xf32>
}

// CHECK-LABEL: @idle_starts(
// CHECK-NEXT: constant dense<0>
// CHECK-NEXT: dynamic_slice %arg0, %arg1, %c,
// CHECK-NEXT: return
func.func @idle_starts(%x: tensor<6x3xf32>, %y: tensor<i32>) -> tensor<2x3xf32> {
  %0 = stablehlo.constant dense<0> : tensor<i32>
  %1 = stablehlo.constant dense<4> : tensor<i32>
  %2 = stablehlo.clamp %0, %y, %1 : tensor<i32>
  %3 = stablehlo.dynamic_slice %x, %2, %y, sizes = [2, 3] : (tensor<6x3xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3xf32>
  return %3 : tensor<2x3xf32>
}

// CHECK-LABEL: @tight_clamp(
// CHECK: clamp
func.func @tight_clamp(%x: tensor<6xf32>, %y: tensor<i32>) -> tensor<2xf32> {
  %0 = stablehlo.constant dense<0> : tensor<i32>
  %1 = stablehlo.constant dense<3> : tensor<i32>
  %2 = stablehlo.clamp %0, %y, %1 : tensor<i32>
  %3 = stablehlo.dynamic_slice %x, %2, sizes = [2] : (tensor<6xf32>, tensor<i32>) -> tensor<2xf32>
  return %3 : tensor<2xf32>
}
