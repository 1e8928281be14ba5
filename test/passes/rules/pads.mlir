// RUN: hlo-opt %s --simplify='only=pads' | FileCheck %s

// CHECK-LABEL: @nothing_added(
// CHECK-NEXT: return %arg0
func.func @nothing_added(%x: tensor<4xf32>, %y: tensor<f32>) -> tensor<4xf32> {
  %0 = stablehlo.pad %x, %y, low = [0], high = [0], interior = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @only_cropped(
// CHECK-NEXT: slice %arg0 [1:3]
// CHECK-NEXT: return
func.func @only_cropped(%x: tensor<4xf32>, %y: tensor<f32>) -> tensor<2xf32> {
  %0 = stablehlo.pad %x, %y, low = [-1], high = [-1], interior = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @shifted(
// CHECK-NEXT: pad
func.func @shifted(%x: tensor<4xf32>, %y: tensor<f32>) -> tensor<4xf32> {
  %0 = stablehlo.pad %x, %y, low = [1], high = [-1], interior = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @cropped_away(
// CHECK-NEXT: broadcast_in_dim %arg1
// CHECK-NEXT: return
func.func @cropped_away(%x: tensor<2xf32>, %y: tensor<f32>) -> tensor<3xf32> {
  %0 = stablehlo.pad %x, %y, low = [-2], high = [3], interior = [0] : (tensor<2xf32>, tensor<f32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: @twice(
// CHECK-NEXT: pad %arg0, %arg1, low = [2], high = [2], interior = [5]
// CHECK-NEXT: return
func.func @twice(%x: tensor<3xf32>, %y: tensor<f32>) -> tensor<17xf32> {
  %0 = stablehlo.pad %x, %y, low = [1], high = [0], interior = [1] : (tensor<3xf32>, tensor<f32>) -> tensor<6xf32>
  %1 = stablehlo.pad %0, %y, low = [-1], high = [2], interior = [2] : (tensor<6xf32>, tensor<f32>) -> tensor<17xf32>
  return %1 : tensor<17xf32>
}

// CHECK-LABEL: @cropped_then_padded(
// CHECK-NEXT: pad
// CHECK-NEXT: pad
func.func @cropped_then_padded(%x: tensor<4xf32>, %y: tensor<f32>) -> tensor<5xf32> {
  %0 = stablehlo.pad %x, %y, low = [-1], high = [1], interior = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = stablehlo.pad %0, %y, low = [1], high = [0], interior = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<5xf32>
  return %1 : tensor<5xf32>
}

// CHECK-LABEL: @zeros_of_both_signs(
// CHECK: pad
// CHECK: pad
func.func @zeros_of_both_signs(%x: tensor<4xf32>) -> tensor<6xf32> {
  %0 = stablehlo.constant dense<0.0> : tensor<f32>
  %1 = stablehlo.pad %x, %0, low = [1], high = [0], interior = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<5xf32>
  %2 = stablehlo.constant dense<-0.0> : tensor<f32>
  %3 = stablehlo.pad %1, %2, low = [1], high = [0], interior = [0] : (tensor<5xf32>, tensor<f32>) -> tensor<6xf32>
  return %3 : tensor<6xf32>
}
