// RUN: hlo-opt %s --pipeline='expand{target=%S/Inputs/types.toml}' | FileCheck %s

// CHECK-LABEL: @each_op_still_rounds
// CHECK: stablehlo.constant dense<1.5{{.*}}> : tensor<4xf32>
// CHECK: stablehlo.add {{.*}} : tensor<4xf32>
// CHECK-NEXT: stablehlo.convert {{.*}} -> tensor<4xbf16>
// CHECK: stablehlo.compare {{.*}} (tensor<4xi32>, tensor<4xi32>)
func.func @each_op_still_rounds(%x: tensor<4xbf16>, %i: tensor<4xui8>, %j: tensor<4xui8>) -> (tensor<4xbf16>, tensor<4xi1>) {
  %c = stablehlo.constant dense<1.5> : tensor<4xbf16>
  %0 = stablehlo.add %x, %c : tensor<4xbf16>
  %1 = stablehlo.compare LT, %i, %j, UNSIGNED : (tensor<4xui8>, tensor<4xui8>) -> tensor<4xi1>
  return %0, %1 : tensor<4xbf16>, tensor<4xi1>
}

// CHECK-LABEL: @products
// CHECK: stablehlo.dot_general %arg0, %arg0, {{.*}} -> tensor<2x2xf32>
// CHECK-NEXT: stablehlo.convert {{.*}} -> tensor<2x2xbf16>
// CHECK: stablehlo.dot_general %arg0, {{.*}} (tensor<2x2xbf16>, tensor<2x2xbf16>) -> tensor<2x2xf32>
func.func @products(%x: tensor<2x2xbf16>) -> (tensor<2x2xbf16>, tensor<2x2xf32>) {
  %0 = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0] : (tensor<2x2xbf16>, tensor<2x2xbf16>) -> tensor<2x2xbf16>
  %1 = stablehlo.convert %x : (tensor<2x2xbf16>) -> tensor<2x2xf32>
  %w = stablehlo.constant dense<[[1.0, 0.5], [-2.0, 3.0]]> : tensor<2x2xf32>
  %2 = stablehlo.dot_general %1, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %0, %2 : tensor<2x2xbf16>, tensor<2x2xf32>
}

// CHECK-LABEL: @nothing_is_rounded_and_no_bits_move
// CHECK: stablehlo.dot_general {{.*}} (tensor<2x2xf32>, tensor<2x2xf32>)
// CHECK-NEXT: stablehlo.negate %arg1 : tensor<f64>
// CHECK-NEXT: stablehlo.popcnt %arg2 : tensor<4xi8>
func.func @nothing_is_rounded_and_no_bits_move(%x: tensor<2x2xbf16>, %d: tensor<f64>, %i: tensor<4xi8>) -> (tensor<2x2xf32>, tensor<f64>, tensor<4xi8>) {
  %0 = stablehlo.convert %x : (tensor<2x2xbf16>) -> tensor<2x2xf32>
  %w = stablehlo.constant dense<0.1> : tensor<2x2xf32>
  %1 = stablehlo.dot_general %0, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = stablehlo.negate %d : tensor<f64>
  %3 = stablehlo.popcnt %i : tensor<4xi8>
  return %1, %2, %3 : tensor<2x2xf32>, tensor<f64>, tensor<4xi8>
}
