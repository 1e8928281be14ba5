// RUN: hlo-opt %s --pipeline='expand{target=%S/Inputs/narrow.toml}' | FileCheck %s

// CHECK-LABEL: @only_the_signature_stays_wide
// CHECK-NEXT: stablehlo.iota dim = 0 : tensor<4xi32>
// CHECK-NEXT: stablehlo.convert %arg0 : (tensor<4xi8>) -> tensor<4xi32>
// CHECK-NEXT: stablehlo.multiply {{.*}} : tensor<4xi32>
// CHECK-NEXT: stablehlo.convert {{.*}} -> tensor<4xi64>
// CHECK-NEXT: return
func.func @only_the_signature_stays_wide(%x: tensor<4xi8>) -> tensor<4xi64> {
  %0 = stablehlo.convert %x : (tensor<4xi8>) -> tensor<4xi64>
  %1 = stablehlo.iota dim = 0 : tensor<4xi64>
  %2 = stablehlo.multiply %0, %1 : tensor<4xi64>
  return %2 : tensor<4xi64>
}

// CHECK-LABEL: @doubles
// CHECK-NEXT: stablehlo.maximum %arg0, %arg1 : tensor<4xf32>
func.func @doubles(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.convert %x : (tensor<4xf32>) -> tensor<4xf64>
  %1 = stablehlo.convert %y : (tensor<4xf32>) -> tensor<4xf64>
  %2 = stablehlo.maximum %0, %1 : tensor<4xf64>
  %3 = stablehlo.convert %2 : (tensor<4xf64>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}

// CHECK-LABEL: @high_bits_are_kept
// CHECK: stablehlo.multiply {{.*}} : tensor<4xi64>
// CHECK: stablehlo.negate {{.*}} : tensor<4xi64>
// CHECK: stablehlo.add {{.*}} : tensor<4xi64>
// CHECK: stablehlo.remainder {{.*}} : tensor<4xi64>
func.func @high_bits_are_kept(%x: tensor<4xi32>) -> (tensor<4xi64>, tensor<4xi64>) {
  %0 = stablehlo.convert %x : (tensor<4xi32>) -> tensor<4xi64>
  %1 = stablehlo.multiply %0, %0 : tensor<4xi64>
  %n = stablehlo.constant dense<2> : tensor<4xi64>
  %2 = stablehlo.shift_right_logical %1, %n : tensor<4xi64>
  %3 = stablehlo.negate %2 : tensor<4xi64>
  %4 = stablehlo.add %0, %0 : tensor<4xi64>
  %m = stablehlo.constant dense<4294967311> : tensor<4xi64>
  %5 = stablehlo.remainder %4, %m : tensor<4xi64>
  return %3, %5 : tensor<4xi64>, tensor<4xi64>
}

// CHECK-LABEL: @high_bits_in_a_loop
// CHECK: stablehlo.multiply {{.*}} : tensor<3xi64>
func.func @high_bits_in_a_loop(%x: tensor<3xi32>, %go: tensor<i1>) -> tensor<3xi32> {
  %no = stablehlo.constant dense<false> : tensor<i1>
  %bits = stablehlo.constant dense<32> : tensor<3xi64>
  %wide = stablehlo.convert %x : (tensor<3xi32>) -> tensor<3xi64>
  %square = stablehlo.multiply %wide, %wide : tensor<3xi64>
  %0:2 = stablehlo.while(%y = %square, %again = %go) : tensor<3xi64>, tensor<i1>
  cond {
    stablehlo.return %again : tensor<i1>
  } do {
    %1 = stablehlo.shift_right_logical %y, %bits : tensor<3xi64>
    stablehlo.return %1, %no : tensor<3xi64>, tensor<i1>
  }
  %high = stablehlo.convert %0#0 : (tensor<3xi64>) -> tensor<3xi32>
  return %high : tensor<3xi32>
}
