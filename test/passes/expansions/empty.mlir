// RUN: hlo-opt %s --pipeline='expand{target=iree}' | FileCheck %s

// CHECK-LABEL: @empty
// CHECK-NEXT: stablehlo.constant dense<0.000000e+00> : tensor<3xf32>
func.func @empty(%a: tensor<3x0xf32>, %b: tensor<0xf32>) -> tensor<3xf32> {
  %0 = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<3x0xf32>, tensor<0xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: @one_product
// CHECK-NEXT: stablehlo.dot_general
func.func @one_product(%a: tensor<3x1xf32>, %b: tensor<1xf32>) -> tensor<3xf32> {
  %0 = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<3x1xf32>, tensor<1xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}
