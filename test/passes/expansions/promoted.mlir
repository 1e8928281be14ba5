// RUN: hlo-opt %s --pipeline='expand{target=xla}' | FileCheck %s

// CHECK-LABEL: @promoted
// CHECK: stablehlo.convert %arg0
// CHECK: (tensor<4x3xi32>, tensor<i32>) -> tensor<3xi32>
func.func @promoted(%a: tensor<4x3xi8>, %b: tensor<i8>) -> tensor<3xi32> {
  %0 = "stablehlo.reduce"(%a, %b) <{dimensions = array<i64: 0>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %z = stablehlo.maximum %x, %y : tensor<i32>
    stablehlo.return %z : tensor<i32>
  }) : (tensor<4x3xi8>, tensor<i8>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// CHECK-LABEL: @plain
// CHECK-NEXT: stablehlo.reduce(%arg0
func.func @plain(%a: tensor<4x3xi8>, %b: tensor<i8>) -> tensor<3xi8> {
  %0 = "stablehlo.reduce"(%a, %b) <{dimensions = array<i64: 0>}> ({
  ^bb0(%x: tensor<i8>, %y: tensor<i8>):
    %z = stablehlo.maximum %x, %y : tensor<i8>
    stablehlo.return %z : tensor<i8>
  }) : (tensor<4x3xi8>, tensor<i8>) -> tensor<3xi8>
  return %0 : tensor<3xi8>
}
