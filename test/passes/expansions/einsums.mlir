// RUN: hlo-opt %s --pipeline='expand{target="%S/Inputs/small.toml"}' | FileCheck %s
// UNCHECKED: no engine runs the originals; test_expansions.py compares with NumPy

// CHECK-LABEL: @unary
// CHECK: across dimensions = [1]
// CHECK-NEXT: dims = [1, 0]
func.func @unary(%a: tensor<2x3x4xf32>) -> tensor<4x2xf32> {
  %0 = stablehlo.unary_einsum %a, config = "abc->ca" : (tensor<2x3x4xf32>) -> tensor<4x2xf32>
  return %0 : tensor<4x2xf32>
}

// CHECK-LABEL: @label_of_one_operand
// CHECK: across dimensions = [0]
// CHECK-NEXT: contracting_dims = [0] x [0]
func.func @label_of_one_operand(%a: tensor<2x3xf32>, %b: tensor<3x4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.einsum %a, %b, config = "ab,bc->c" : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @diagonal_stays
// CHECK-NEXT: stablehlo.unary_einsum
func.func @diagonal_stays(%a: tensor<3x3xf32>) -> tensor<3xf32> {
  %0 = stablehlo.unary_einsum %a, config = "aa->a" : (tensor<3x3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}
