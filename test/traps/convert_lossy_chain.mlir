// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// A round trip through a narrower type is not the identity; each inner convert must stay.
// INPUT 0: dense<[1.00390625, -7.75, 1001.5]> : tensor<3xf32>
// INPUT 1: dense<[6, 0, -16777217]> : tensor<3xi32>

// CHECK-DAG: (tensor<3xf32>) -> tensor<3xbf16>
// CHECK-DAG: stablehlo.convert %arg0 : (tensor<3xf32>) -> tensor<3xi32>
// CHECK-DAG: %arg1{{.*}} -> tensor<3xi1>
// CHECK-DAG: stablehlo.convert %arg1 : (tensor<3xi32>) -> tensor<3xf32>
func.func public @main(%f: tensor<3xf32>, %n: tensor<3xi32>) -> (tensor<3xf32>, tensor<3xf32>, tensor<3xi32>, tensor<3xi32>) {
  %a0 = stablehlo.convert %f : (tensor<3xf32>) -> tensor<3xbf16>
  %a = stablehlo.convert %a0 : (tensor<3xbf16>) -> tensor<3xf32>
  %b0 = stablehlo.convert %f : (tensor<3xf32>) -> tensor<3xi32>
  %b = stablehlo.convert %b0 : (tensor<3xi32>) -> tensor<3xf32>
  %c0 = stablehlo.convert %n : (tensor<3xi32>) -> tensor<3xi1>
  %c = stablehlo.convert %c0 : (tensor<3xi1>) -> tensor<3xi32>
  %d0 = stablehlo.convert %n : (tensor<3xi32>) -> tensor<3xf32>
  %d = stablehlo.convert %d0 : (tensor<3xf32>) -> tensor<3xi32>
  return %a, %b, %c, %d : tensor<3xf32>, tensor<3xf32>, tensor<3xi32>, tensor<3xi32>
}
