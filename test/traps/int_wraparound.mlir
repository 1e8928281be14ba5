// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Overflow is implementation-defined and wraps on common backends, so abs(x) >= 0, x + 1 > x
// and (2x)/2 == x must not be assumed; a folded overflow must wrap rather than raise.
// INPUT 0: dense<[-32768, 32767, 5]> : tensor<3xi16>

// CHECK-NOT: dense<true>
// CHECK-DAG: stablehlo.compare
// CHECK-DAG: stablehlo.divide
func.func public @main(%x: tensor<3xi16>) -> (tensor<3xi1>, tensor<3xi1>, tensor<3xi16>, tensor<3xi16>) {
  %zero = stablehlo.constant dense<0> : tensor<3xi16>
  %one = stablehlo.constant dense<1> : tensor<3xi16>
  %two = stablehlo.constant dense<2> : tensor<3xi16>
  %large = stablehlo.constant dense<30000> : tensor<3xi16>
  %mag = stablehlo.abs %x : tensor<3xi16>
  %a = stablehlo.compare GE, %mag, %zero, SIGNED : (tensor<3xi16>, tensor<3xi16>) -> tensor<3xi1>
  %next = stablehlo.add %x, %one : tensor<3xi16>
  %b = stablehlo.compare GT, %next, %x, SIGNED : (tensor<3xi16>, tensor<3xi16>) -> tensor<3xi1>
  %dbl = stablehlo.multiply %x, %two : tensor<3xi16>
  %c = stablehlo.divide %dbl, %two : tensor<3xi16>
  %d = stablehlo.add %large, %large : tensor<3xi16>
  return %a, %b, %c, %d : tensor<3xi1>, tensor<3xi1>, tensor<3xi16>, tensor<3xi16>
}
