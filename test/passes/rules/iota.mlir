// RUN: hlo-opt %s --simplify='only=iota' | FileCheck %s

// CHECK-LABEL: @unit(
// CHECK-NEXT: constant dense<0>
// CHECK-NEXT: return
func.func @unit() -> tensor<1x3xi32> {
  %0 = stablehlo.iota dim = 0 : tensor<1x3xi32>
  return %0 : tensor<1x3xi32>
}

// CHECK-LABEL: @broadcast(
// CHECK-NEXT: iota dim = 1
// CHECK-NEXT: return
func.func @broadcast() -> tensor<2x3xi32> {
  %0 = stablehlo.iota dim = 0 : tensor<3xi32>
  %1 = stablehlo.broadcast_in_dim %0, dims = [1] : (tensor<3xi32>) -> tensor<2x3xi32>
  return %1 : tensor<2x3xi32>
}

// CHECK-LABEL: @transposed(
// CHECK-NEXT: iota dim = 1
// CHECK-NEXT: return
func.func @transposed() -> tensor<2x3xi32> {
  %0 = stablehlo.iota dim = 0 : tensor<3x2xi32>
  %1 = stablehlo.transpose %0, dims = [1, 0] : (tensor<3x2xi32>) -> tensor<2x3xi32>
  return %1 : tensor<2x3xi32>
}

// CHECK-LABEL: @reshaped(
// CHECK-NEXT: iota dim = 2
// CHECK-NEXT: return
func.func @reshaped() -> tensor<2x2x3xi32> {
  %0 = stablehlo.iota dim = 1 : tensor<4x3xi32>
  %1 = stablehlo.reshape %0 : (tensor<4x3xi32>) -> tensor<2x2x3xi32>
  return %1 : tensor<2x2x3xi32>
}

// CHECK-LABEL: @split(
// CHECK-NEXT: iota
// CHECK-NEXT: reshape
func.func @split() -> tensor<2x3xi32> {
  %0 = stablehlo.iota dim = 0 : tensor<6xi32>
  %1 = stablehlo.reshape %0 : (tensor<6xi32>) -> tensor<2x3xi32>
  return %1 : tensor<2x3xi32>
}
