// RUN: hlo-opt %s --precompile='target=iree' | FileCheck %s

// CHECK-LABEL: @main(
// CHECK-NEXT: stablehlo.bitcast_convert %arg0
// CHECK-NEXT: %[[WIDE:.*]] = stablehlo.convert %arg1 : (tensor<i8>) -> tensor<i32>
// CHECK-NEXT: stablehlo.bitcast_convert %[[WIDE]]
// CHECK-NEXT: stablehlo.convert %arg2 : (tensor<2xi32>) -> tensor<2xui32>
func.func @main(%i: tensor<i32>, %n: tensor<i8>, %x: tensor<2xi32>) -> (tensor<ui32>, tensor<ui32>, tensor<2xui32>) {
  %0 = stablehlo.convert %i : (tensor<i32>) -> tensor<ui32>
  %1 = stablehlo.convert %n : (tensor<i8>) -> tensor<ui32>
  %2 = stablehlo.convert %x : (tensor<2xi32>) -> tensor<2xui32>
  return %0, %1, %2 : tensor<ui32>, tensor<ui32>, tensor<2xui32>
}
