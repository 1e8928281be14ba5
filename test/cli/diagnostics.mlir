// RUN: hlo-opt %s --split-input-file --verify-diagnostics --load-plugin %S/Inputs/plugin.py --comment | FileCheck %s

// CHECK: func.func @every_way_to_point
func.func @every_way_to_point(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.abs %x : tensor<2xf32> // expected-remark {{found an abs}}
  // expected-warning @+1 {{found a negate}}
  %1 = stablehlo.negate %0 : tensor<2xf32>
  // expected-remark-re @below {{abs of tensor<{{[0-9]+}}xf32>}}
  %2 = stablehlo.abs %1 : tensor<2xf32>
  %3 = stablehlo.negate %2 : tensor<2xf32>
  // expected-warning @above {{negate}}
  return %3 : tensor<2xf32>
}

// -----

// UNCHECKED: invalid on purpose
// expected-note @+1 {{prior use here}}
func.func @error_with_a_note(%x: tensor<2xf32>) -> tensor<3xf32> {
  return %x : tensor<3xf32>
  // expected-error @-1 {{expects different type}}
}

// -----

// UNCHECKED: invalid on purpose
func.func @error_at_an_op_with_its_own_location(%x: tensor<2xf32>) -> tensor<3xf32> {
  // expected-error @below {{number of output elements}}
  %0 = stablehlo.reshape %x : (tensor<2xf32>) -> tensor<3xf32> loc("model.py":1:1)
  return %0 : tensor<3xf32>
}

// ----- A marker may have a title.

// CHECK: func.func @every_way_to_point
func.func @every_way_to_point(%x: tensor<2xf32>) -> tensor<2xf32> {
  return %x : tensor<2xf32>
}
