// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// x - x is NaN for NaN and infinity; x / x is NaN for those and for zero.
// INPUT 0: dense<[0x7FC00000, 0xFF800000, 0.0, 11.0]> : tensor<4xf32>

// CHECK-DAG: stablehlo.subtract %arg0, %arg0
// CHECK-DAG: stablehlo.divide %arg0, %arg0
func.func public @main(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %diff = stablehlo.subtract %x, %x : tensor<4xf32>
  %ratio = stablehlo.divide %x, %x : tensor<4xf32>
  return %diff, %ratio : tensor<4xf32>, tensor<4xf32>
}
