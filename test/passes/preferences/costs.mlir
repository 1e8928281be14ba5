// RUN: hlo-opt %s --precompile='target=%S/Inputs/costs.toml' | FileCheck %s
// RUN: hlo-opt %s --precompile='target=%S/Inputs/costs.toml goal=size' | FileCheck %s --check-prefix=SMALL
// RUN: hlo-opt %s --precompile='target=%S/Inputs/costs.toml disable=dot-forms' | FileCheck %s --check-prefix=SMALL
// RUN: hlo-opt %s --precompile | FileCheck %s --check-prefix=SMALL

// SMALL-NOT: transpose

// CHECK-LABEL: @deep(
// CHECK: dot_general {{.*}} (tensor<2x2x32xf32>, tensor<2x32x8xf32>)
func.func @deep(%x: tensor<2x32xf32>, %w: tensor<32x16xf32>) -> tensor<2x16xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x32xf32>, tensor<32x16xf32>) -> tensor<2x16xf32>
  return %y : tensor<2x16xf32>
}

// CHECK-LABEL: @shallow(
// CHECK: dot_general {{.*}} (tensor<8x2xf32>, tensor<16x2xf32>)
func.func @shallow(%x: tensor<8x2xf32>, %w: tensor<2x16xf32>) -> tensor<8x16xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<8x2xf32>, tensor<2x16xf32>) -> tensor<8x16xf32>
  return %y : tensor<8x16xf32>
}

// CHECK-LABEL: @too_small_to_gain(
// CHECK-NEXT: dot_general %arg0, %arg1
func.func @too_small_to_gain(%x: tensor<2x2xf32>, %w: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
