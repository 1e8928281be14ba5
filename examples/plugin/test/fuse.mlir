// RUN: hlo-opt %s --fuse | FileCheck %s

// CHECK-LABEL: func.func @fused
// CHECK-NEXT: stablehlo.composite "example.add_relu" %arg0, %arg1
// CHECK: func.func private @example.add_relu
// CHECK: stablehlo.maximum
func.func @fused(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<4xf32>
  %0 = stablehlo.add %x, %y : tensor<4xf32>
  %1 = stablehlo.maximum %0, %zero : tensor<4xf32>
  return %1 : tensor<4xf32>
}
