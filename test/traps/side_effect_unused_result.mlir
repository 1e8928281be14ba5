// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Effectful ops stay, in order and unmerged, although their results are unused or empty:
// three custom calls, the call to the helper that hides a fourth, and the outfeed.
// INPUT 0: dense<[1.0, 2.0]> : tensor<2xf32>
// UNCHECKED: its custom calls have no implementation.

// CHECK: @record_value
// CHECK: @record_value
// CHECK: @flush_records
// CHECK: @record_nested
// CHECK: stablehlo.outfeed
func.func public @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %a = stablehlo.custom_call @record_value(%x) {has_side_effect = true} : (tensor<2xf32>) -> tensor<2xf32>
  %b = stablehlo.custom_call @record_value(%x) {has_side_effect = true} : (tensor<2xf32>) -> tensor<2xf32>
  %c = stablehlo.custom_call @flush_records() {has_side_effect = true} : () -> tensor<0xf32>
  %d = func.call @helper(%x) : (tensor<2xf32>) -> tensor<i32>
  %t = stablehlo.after_all : !stablehlo.token
  %e = "stablehlo.outfeed"(%x, %t) {outfeed_config = ""} : (tensor<2xf32>, !stablehlo.token) -> !stablehlo.token
  return %x : tensor<2xf32>
}
func.func private @helper(%v: tensor<2xf32>) -> tensor<i32> {
  stablehlo.custom_call @record_nested(%v) {has_side_effect = true} : (tensor<2xf32>) -> ()
  %k = stablehlo.constant dense<3> : tensor<i32>
  return %k : tensor<i32>
}
