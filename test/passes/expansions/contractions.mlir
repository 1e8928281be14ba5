// RUN: hlo-opt %s --pipeline='expand{target="%S/Inputs/small.toml"}' | FileCheck %s

// CHECK-LABEL: @bf16_sums_in_f32
// CHECK-NOT: algorithm
// CHECK: (tensor<2x8xbf16>, tensor<8x3xbf16>) -> tensor<2x3xf32>
// CHECK-NEXT: stablehlo.convert
func.func @bf16_sums_in_f32(%a: tensor<2x8xbf16>, %b: tensor<8x3xbf16>) -> tensor<2x3xbf16> {
  %0 = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<2x8xbf16>, tensor<8x3xbf16>) -> tensor<2x3xbf16>
  return %0 : tensor<2x3xbf16>
}

// CHECK-LABEL: @dot
// CHECK-NEXT: stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0]
func.func @dot(%a: tensor<2x3xf32>, %b: tensor<3xf32>) -> tensor<2xf32> {
  %0 = stablehlo.dot %a, %b : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @einsum
// CHECK-NEXT: batching_dims = [0] x [1], contracting_dims = [2] x [0]
// CHECK-NEXT: dims = [2, 0, 1]
func.func @einsum(%a: tensor<2x3x4xi32>, %b: tensor<4x2x5xi32>) -> tensor<5x2x3xi32> {
  %0 = stablehlo.einsum %a, %b, config = "bij,jbk->kbi" : (tensor<2x3x4xi32>, tensor<4x2x5xi32>) -> tensor<5x2x3xi32>
  return %0 : tensor<5x2x3xi32>
}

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
