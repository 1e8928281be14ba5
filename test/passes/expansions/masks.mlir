// RUN: hlo-opt %s --expand=target=iree | FileCheck %s

// CHECK-LABEL: @mask_product(
// CHECK: %[[MASK:.*]] = stablehlo.select %arg1
// CHECK-NEXT: multiply %arg0, %[[MASK]]
func.func @mask_product(%x: tensor<2xf32>, %y: tensor<2xi1>) -> tensor<2xf32> {
  %m = stablehlo.convert %y : (tensor<2xi1>) -> tensor<2xf32>
  %0 = stablehlo.multiply %x, %m : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @of_integers(
// CHECK-NOT: select
func.func @of_integers(%x: tensor<2xi32>, %y: tensor<2xi1>) -> tensor<2xi32> {
  %m = stablehlo.convert %y : (tensor<2xi1>) -> tensor<2xi32>
  %0 = stablehlo.multiply %x, %m : tensor<2xi32>
  return %0 : tensor<2xi32>
}
