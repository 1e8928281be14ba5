// RUN: hlo-opt %s --refine-shapes --input-shape=2 | FileCheck %s
// RUN: hlo-opt %s --cse | FileCheck %s
// RUN: hlo-opt %s --canonicalize | FileCheck %s
// RUN: hlo-opt %s --sccp | FileCheck %s
// RUN: hlo-opt %s --chlo-legalize-to-stablehlo | FileCheck %s
// RUN: hlo-opt %s --simplify | FileCheck %s
// UNCHECKED: the weights have no values.

// Elided weights look alike, but their values differ.
// CHECK-LABEL: @main
// CHECK-COUNT-2: stablehlo.constant dense_resource<__elided__> : tensor<2xi32>
// CHECK: stablehlo.subtract
func.func @main(%x: tensor<?xi32>) -> (tensor<?xi32>, tensor<2xi32>) {
  %a = stablehlo.constant dense_resource<__elided__> : tensor<2xi32>
  %b = stablehlo.constant dense_resource<__elided__> : tensor<2xi32>
  %0 = stablehlo.subtract %a, %b : tensor<2xi32>
  return %x, %0 : tensor<?xi32>, tensor<2xi32>
}

// CHECK-LABEL: @in_attributes
// CHECK-COUNT-2: stablehlo.custom_call @dense(%arg0) {{.*}}{weight = dense_resource<__elided__> :
func.func @in_attributes(%x: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %0 = stablehlo.custom_call @dense(%x) {has_side_effect = false, mhlo.backend_config = {weight = dense_resource<__elided__> : tensor<2xi32>}} : (tensor<2xi32>) -> tensor<2xi32>
  %1 = stablehlo.custom_call @dense(%x) {has_side_effect = false, mhlo.backend_config = {weight = dense_resource<__elided__> : tensor<2xi32>}} : (tensor<2xi32>) -> tensor<2xi32>
  return %0, %1 : tensor<2xi32>, tensor<2xi32>
}

// CHECK-LABEL: @in_branches
// CHECK-COUNT-2: stablehlo.custom_call @table() {values = dense_resource<__elided__> :
func.func @in_branches(%which: tensor<i1>) -> tensor<2xi32> {
  %0 = "stablehlo.if"(%which) ({
    %1 = stablehlo.custom_call @table() {values = dense_resource<__elided__> : tensor<2xi32>} : () -> tensor<2xi32>
    stablehlo.return %1 : tensor<2xi32>
  }, {
    %1 = stablehlo.custom_call @table() {values = dense_resource<__elided__> : tensor<2xi32>} : () -> tensor<2xi32>
    stablehlo.return %1 : tensor<2xi32>
  }) : (tensor<i1>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
