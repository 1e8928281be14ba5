// RUN: hlo-opt %s --simplify='only=empty,pads' | FileCheck %s

// CHECK-LABEL: @empty_result(
// CHECK-NEXT: constant dense<> : tensor<2x0xf32>
// CHECK-NEXT: return
func.func @empty_result(%x: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2x0xf32>) {
  %0 = stablehlo.slice %x [0:2, 0:0] : (tensor<2x2xf32>) -> tensor<2x0xf32>
  %1 = stablehlo.negate %0 : tensor<2x0xf32>
  return %x, %1 : tensor<2x2xf32>, tensor<2x0xf32>
}

// CHECK-LABEL: @empty_operand(
// CHECK-NEXT: broadcast_in_dim %arg1
// CHECK-NEXT: return
func.func @empty_operand(%x: tensor<2x2xf32>, %y: tensor<f32>) -> tensor<2x3xf32> {
  %0 = stablehlo.slice %x [0:2, 0:0] : (tensor<2x2xf32>) -> tensor<2x0xf32>
  %1 = stablehlo.pad %0, %y, low = [0, 1], high = [0, 2], interior = [0, 4] : (tensor<2x0xf32>, tensor<f32>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}
