// RUN: hlo-opt %s --simplify='only=reversal' | FileCheck %s

// CHECK-LABEL: @unit_dimension(
// CHECK-NEXT: reverse %arg0, dims = [1]
// CHECK-NEXT: return
func.func @unit_dimension(%x: tensor<1x3xf32>) -> tensor<1x3xf32> {
  %0 = stablehlo.reverse %x, dims = [0, 1] : tensor<1x3xf32>
  return %0 : tensor<1x3xf32>
}

// CHECK-LABEL: @broadcast_dimension(
// CHECK-NEXT: broadcast_in_dim
// CHECK-NEXT: return
func.func @broadcast_dimension(%x: tensor<3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %1 = stablehlo.reverse %0, dims = [0] : tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// CHECK-LABEL: @varying_dimension(
// CHECK-NEXT: broadcast_in_dim
// CHECK-NEXT: reverse
func.func @varying_dimension(%x: tensor<3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %1 = stablehlo.reverse %0, dims = [1] : tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// CHECK-LABEL: @twice(
// CHECK-NEXT: reverse %arg0, dims = [0]
// CHECK-NEXT: return
func.func @twice(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.reverse %x, dims = [0, 1] : tensor<2x3xf32>
  %1 = stablehlo.reverse %0, dims = [1] : tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}
