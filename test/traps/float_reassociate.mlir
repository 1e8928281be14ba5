// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Float constants cannot be regrouped: adding then removing 2^24 rounds x,
// two scalings by 1e30 must not become one by infinity, and x / 41 is not x * (1/41).
// INPUT 0: dense<[0.75, 1.0e-30, 41.0, 0.0]> : tensor<4xf32>

// CHECK-NOT: 0x7F800000
// CHECK-DAG: stablehlo.add
// CHECK-DAG: stablehlo.divide %arg0
// CHECK-DAG: %[[ONCE:[0-9]+]] = stablehlo.multiply %arg0
// CHECK-DAG: stablehlo.multiply %[[ONCE]]
func.func public @main(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %big = stablehlo.constant dense<16777216.0> : tensor<4xf32>
  %up = stablehlo.add %x, %big : tensor<4xf32>
  %rounded = stablehlo.subtract %up, %big : tensor<4xf32>
  %scale = stablehlo.constant dense<1.0e30> : tensor<4xf32>
  %once = stablehlo.multiply %x, %scale : tensor<4xf32>
  %twice = stablehlo.multiply %once, %scale : tensor<4xf32>
  %k = stablehlo.constant dense<41.0> : tensor<4xf32>
  %quot = stablehlo.divide %x, %k : tensor<4xf32>
  return %rounded, %twice, %quot : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}
