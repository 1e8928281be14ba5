// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// With NaN, x == x is false, x != x is true (also when no compare type is written),
// and not(x < y) differs from x >= y.
// INPUT 0: dense<[0x7FC00000, 1.0, 3.0]> : tensor<3xf32>
// INPUT 1: dense<[2.0, 0x7FC00000, 3.0]> : tensor<3xf32>

// CHECK-DAG: stablehlo.compare {{ *}}EQ, %arg0, %arg0
// CHECK-DAG: stablehlo.compare {{ *}}NE, %arg0, %arg0
// CHECK-DAG: stablehlo.not
func.func public @main(%x: tensor<3xf32>, %y: tensor<3xf32>) -> (tensor<3xi1>, tensor<3xi1>, tensor<3xi1>) {
  %eq = stablehlo.compare EQ, %x, %x, FLOAT : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  %ne = stablehlo.compare NE, %x, %x : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  %lt = stablehlo.compare LT, %x, %y, FLOAT : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  %nlt = stablehlo.not %lt : tensor<3xi1>
  return %eq, %ne, %nlt : tensor<3xi1>, tensor<3xi1>, tensor<3xi1>
}
