// RUN: hlo-opt %s --pipeline='expand{target=iree}' | FileCheck %s

// CHECK-LABEL: @static
// CHECK-NEXT: stablehlo.reshape %arg0
func.func @static(%x: tensor<4x3xf32>) -> tensor<12xf32> {
  %shape = stablehlo.constant dense<12> : tensor<1xi32>
  %0 = stablehlo.dynamic_reshape %x, %shape : (tensor<4x3xf32>, tensor<1xi32>) -> tensor<12xf32>
  return %0 : tensor<12xf32>
}

// CHECK-LABEL: @dynamic
// CHECK: tensor.reshape
func.func @dynamic(%x: tensor<4x3xf32>) -> tensor<?xf32> {
  %shape = stablehlo.constant dense<12> : tensor<1xi32>
  %0 = stablehlo.dynamic_reshape %x, %shape : (tensor<4x3xf32>, tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
