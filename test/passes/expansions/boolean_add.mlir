// RUN: hlo-opt %s --pipeline='expand{target=iree}' | FileCheck %s

// CHECK-LABEL: @add(
// CHECK-NOT: stablehlo.add{{ }}
// CHECK: stablehlo.or
// CHECK-NOT: stablehlo.add{{ }}
func.func @add(%x: tensor<8xi1>, %y: tensor<8xi1>) -> tensor<8xi1> {
  %0 = stablehlo.add %x, %y : tensor<8xi1>
  return %0 : tensor<8xi1>
}

// CHECK-LABEL: @add_integers(
// CHECK: %0 = stablehlo.add
// CHECK-NEXT: return %0
func.func @add_integers(%x: tensor<8xi32>, %y: tensor<8xi32>) -> tensor<8xi32> {
  %0 = stablehlo.add %x, %y : tensor<8xi32>
  return %0 : tensor<8xi32>
}
