// RUN: hlo-opt %s --choose-forms='target=%S/Inputs/all.toml only=merge-sibling-dots' | FileCheck %s
// RUN: hlo-opt %s --choose-forms='target=default' | FileCheck %s --check-prefix=APART

// APART-NOT: slice

// CHECK-LABEL: @two_weights(
// CHECK-NEXT: constant dense<{{\[\[}}1, 2, 5], [3, 4, 6]]>
// CHECK-NEXT: %[[Y:.*]] = stablehlo.dot_general
// CHECK-NEXT: slice %[[Y]] [0:3, 0:2]
// CHECK-NEXT: slice %[[Y]] [0:3, 2:3]
// CHECK-NEXT: return
func.func @two_weights(%x: tensor<3x2xi32>) -> (tensor<3x2xi32>, tensor<3x1xi32>) {
  %a = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %b = stablehlo.constant dense<[[5, 6]]> : tensor<1x2xi32>
  %q = stablehlo.dot_general %x, %a, contracting_dims = [1] x [0] : (tensor<3x2xi32>, tensor<2x2xi32>) -> tensor<3x2xi32>
  %k = stablehlo.dot_general %x, %b, contracting_dims = [1] x [1] : (tensor<3x2xi32>, tensor<1x2xi32>) -> tensor<3x1xi32>
  return %q, %k : tensor<3x2xi32>, tensor<3x1xi32>
}

// CHECK-LABEL: @other_dimensions_or_no_constant(
// CHECK-NOT: slice
func.func @other_dimensions_or_no_constant(%x: tensor<2x2xi32>, %w: tensor<2x2xi32>) -> (tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2xi32>) {
  %a = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %b = stablehlo.constant dense<[[5, 6], [7, 8]]> : tensor<2x2xi32>
  %q = stablehlo.dot_general %x, %a, contracting_dims = [1] x [0] : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  %k = stablehlo.dot_general %x, %b, contracting_dims = [0] x [0] : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  %v = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  return %q, %k, %v : tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2xi32>
}
