// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// On booleans add and maximum mean OR, so true + true is true and does not wrap to false.

// CHECK-NOT: dense<[false, true, true, false]>
// CHECK: {{stablehlo.add|stablehlo.or|dense<.true, true, true, false.>}}
func.func public @main() -> (tensor<4xi1>, tensor<4xi1>) {
  %p = stablehlo.constant dense<[true, true, false, false]> : tensor<4xi1>
  %q = stablehlo.constant dense<[true, false, true, false]> : tensor<4xi1>
  %sum = stablehlo.add %p, %q : tensor<4xi1>
  %mx = stablehlo.maximum %p, %q : tensor<4xi1>
  return %sum, %mx : tensor<4xi1>, tensor<4xi1>
}
