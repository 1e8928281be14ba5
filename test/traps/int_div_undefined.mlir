// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Division by zero and INT_MIN / -1 have no specified value: the optimiser must not crash
// and should leave them unfolded. Check structurally; executing this may trap.
// UNCHECKED: the divisions are undefined, and may trap.

// CHECK-DAG: stablehlo.divide
// CHECK-DAG: stablehlo.remainder
func.func public @main() -> (tensor<3xi32>, tensor<3xi32>) {
  %num = stablehlo.constant dense<[19, -2147483648, 12]> : tensor<3xi32>
  %den = stablehlo.constant dense<[0, -1, 4]> : tensor<3xi32>
  %q = stablehlo.divide %num, %den : tensor<3xi32>
  %r = stablehlo.remainder %num, %den : tensor<3xi32>
  return %q, %r : tensor<3xi32>, tensor<3xi32>
}
