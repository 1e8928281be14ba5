// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// The add has a less precise type than its operand. Replacing it by that operand
// must not leave the call with an argument type that differs from the callee's.
// INPUT 0: dense<[4, 5, 6]> : tensor<3xi32>

// CHECK: @main(%arg0: tensor<3xi32>) -> tensor<i32>
// CHECK: stablehlo.reduce
func.func public @main(%x: tensor<3xi32>) -> tensor<i32> {
  %zero = stablehlo.constant dense<0> : tensor<3xi32>
  %loose = stablehlo.add %x, %zero : (tensor<3xi32>, tensor<3xi32>) -> tensor<?xi32>
  %r = func.call @total(%loose) : (tensor<?xi32>) -> tensor<i32>
  return %r : tensor<i32>
}
func.func private @total(%v: tensor<?xi32>) -> tensor<i32> {
  %init = stablehlo.constant dense<0> : tensor<i32>
  %s = stablehlo.reduce(%v init: %init) applies stablehlo.add across dimensions = [0] : (tensor<?xi32>, tensor<i32>) -> tensor<i32>
  return %s : tensor<i32>
}
