// RUN: hlo-opt %s --optimize --check-equivalence | FileCheck %s

// CHECK-NOT:   func.func
// CHECK-LABEL: func.func @floats(
// CHECK-SAME:  %[[arg0:[^ ]+]]: tensor<4xf32>) -> tensor<4xf32> {
// CHECK-NEXT:    %[[abs:[^ ]+]] = stablehlo.abs %[[arg0]] : tensor<4xf32>
// CHECK-NEXT:    return %[[abs]] : tensor<4xf32>
// CHECK-NEXT:  }
// CHECK-NOT:   func.func
func.func @floats(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.negate %x : tensor<4xf32>
  %1 = stablehlo.maximum %0, %x : tensor<4xf32>
  return %1 : tensor<4xf32>
}

// The negation wraps round, and there is no abs of unsigned integers.
// CHECK-LABEL: func.func @unsigned(
// CHECK-SAME:  %[[arg0:[^ ]+]]: tensor<4xui8>) -> tensor<4xui8> {
// CHECK-NEXT:    %[[negate:[^ ]+]] = stablehlo.negate %[[arg0]] : tensor<4xui8>
// CHECK-NEXT:    %[[maximum:[^ ]+]] = stablehlo.maximum %[[arg0]], %[[negate]] : tensor<4xui8>
// CHECK-NEXT:    return %[[maximum]] : tensor<4xui8>
// CHECK-NEXT:  }
// CHECK-NOT:   func.func
func.func @unsigned(%x: tensor<4xui8>) -> tensor<4xui8> {
  %0 = stablehlo.negate %x : tensor<4xui8>
  %1 = stablehlo.maximum %x, %0 : tensor<4xui8>
  return %1 : tensor<4xui8>
}
