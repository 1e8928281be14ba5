// RUN: hlo-opt %s --optimize | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: hlo-opt %s --precompile | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: hlo-opt %s --optimize='disable=cancel-negations,dots max-work=0' | FileCheck %s --check-prefixes=CHECK,FEWER
// RUN: hlo-opt %s --precompile='disable=cancel-negations,dots max-work=0' | FileCheck %s --check-prefixes=CHECK,FEWER
// RUN: hlo-opt %s --precompile='only=collapse' | FileCheck %s --check-prefixes=CHECK,FEWER

// CHECK-LABEL: @by_name
// ALL-NEXT: return %arg0
// FEWER-NEXT: stablehlo.negate
// FEWER-NEXT: stablehlo.negate
func.func @by_name(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.negate %x : tensor<2xf32>
  %1 = stablehlo.negate %0 : tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: @by_limit
// ALL-NEXT: stablehlo.constant dense<[-1, -2]>
// FEWER: stablehlo.negate
func.func @by_limit() -> tensor<2xi32> {
  %0 = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %1 = stablehlo.negate %0 : tensor<2xi32>
  return %1 : tensor<2xi32>
}

// Once it has moved the transpose, choose-layouts itself applies the rules on dots.
// CHECK-LABEL: @inside_a_global_rule
// ALL-NOT: stablehlo.transpose
// FEWER: stablehlo.transpose
// CHECK: return
func.func @inside_a_global_rule(%x: tensor<2x3xf32>, %w: tensor<2x4xf32>) -> tensor<3x4xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %1 = stablehlo.tanh %0 : tensor<3x2xf32>
  %2 = stablehlo.dot_general %1, %w, contracting_dims = [1] x [0] : (tensor<3x2xf32>, tensor<2x4xf32>) -> tensor<3x4xf32>
  return %2 : tensor<3x4xf32>
}
