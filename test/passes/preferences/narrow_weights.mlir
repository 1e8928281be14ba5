// RUN: hlo-opt %s --choose-forms='target=%S/Inputs/all.toml only=weight-as-nk,pack-weight,pack-narrow-weight' | FileCheck %s
// RUN: hlo-opt %s --choose-forms='target=iree only=widen-operands' | FileCheck %s --check-prefix=WIDE

// CHECK-LABEL: @integers(
// CHECK-NEXT: constant dense<{{\[\[}}1, 3, 5], [2, 4, 6]]> : tensor<2x3xi8>
// CHECK-NEXT: optimization_barrier
// CHECK-NEXT: convert
// CHECK-NEXT: dot_general {{.*}} contracting_dims = [1] x [1]
// WIDE-LABEL: @integers(
// WIDE: dot_general %arg0,
func.func @integers(%x: tensor<8x3xf32>) -> tensor<8x2xf32> {
  %q = stablehlo.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi8>
  %hidden = stablehlo.optimization_barrier %q : tensor<3x2xi8>
  %w = stablehlo.convert %hidden : (tensor<3x2xi8>) -> tensor<3x2xf32>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<8x3xf32>, tensor<3x2xf32>) -> tensor<8x2xf32>
  return %y : tensor<8x2xf32>
}

// CHECK-LABEL: @shared_is_not_stored_twice(
// CHECK: dot_general {{.*}} contracting_dims = [1] x [0]
// WIDE-LABEL: @shared_is_not_stored_twice(
// WIDE-DAG: [[X:%[0-9]+]] = stablehlo.optimization_barrier {{.*}} : tensor<8x3xf32>
// WIDE-DAG: stablehlo.optimization_barrier {{.*}} : tensor<3x2xf16>
// WIDE: dot_general [[X]], {{.*}} : (tensor<8x3xf32>, tensor<3x2xf32>)
func.func @shared_is_not_stored_twice(%x: tensor<8x3xf16>) -> (tensor<8x2xf32>, tensor<3x2xf16>) {
  %w = stablehlo.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]> : tensor<3x2xf16>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<8x3xf16>, tensor<3x2xf16>) -> tensor<8x2xf32>
  return %y, %w : tensor<8x2xf32>, tensor<3x2xf16>
}

// CHECK-LABEL: @no_constant(
// CHECK: convert %arg1
// CHECK-NEXT: transpose
// WIDE-LABEL: @no_constant(
func.func @no_constant(%x: tensor<8x3xf32>, %q: tensor<3x2xi8>) -> tensor<8x2xf32> {
  %w = stablehlo.convert %q : (tensor<3x2xi8>) -> tensor<3x2xf32>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<8x3xf32>, tensor<3x2xf32>) -> tensor<8x2xf32>
  return %y : tensor<8x2xf32>
}

// WIDE-LABEL: @one_row(
// WIDE-NEXT: dot_general %arg0, %arg1
func.func @one_row(%x: tensor<1x3xf16>, %w: tensor<3x2xf16>) -> tensor<1x2xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<1x3xf16>, tensor<3x2xf16>) -> tensor<1x2xf32>
  return %y : tensor<1x2xf32>
}
