// RUN: hlo-opt %s --pipeline='expand{target=iree}' | FileCheck %s
// UNCHECKED: most random matrices give undefined results; test_expansions.py compares with NumPy

// CHECK-LABEL: @cholesky
// CHECK: stablehlo.while
// CHECK-NOT: stablehlo.cholesky
func.func @cholesky(%a: tensor<500x500xf32>) -> tensor<500x500xf32> {
  %0 = "stablehlo.cholesky"(%a) {lower = true} : (tensor<500x500xf32>) -> tensor<500x500xf32>
  return %0 : tensor<500x500xf32>
}

// CHECK-LABEL: @solve
// CHECK: stablehlo.while
// CHECK-NOT: stablehlo.triangular_solve
func.func @solve(%a: tensor<3x3xf32>, %b: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %0 = "stablehlo.triangular_solve"(%a, %b) {left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose NO_TRANSPOSE>} : (tensor<3x3xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return %0 : tensor<3x2xf32>
}

// CHECK-LABEL: @empty
// CHECK-NEXT: return %arg0
func.func @empty(%a: tensor<0x0xf32>) -> tensor<0x0xf32> {
  %0 = "stablehlo.cholesky"(%a) {lower = true} : (tensor<0x0xf32>) -> tensor<0x0xf32>
  return %0 : tensor<0x0xf32>
}
