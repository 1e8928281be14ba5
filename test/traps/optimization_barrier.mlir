// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Nothing may be folded, cancelled or moved across the barrier, and it must remain in the output.
// INPUT 0: dense<[5, -6]> : tensor<2xi32>

// CHECK: stablehlo.negate %arg0
// CHECK: %[[HELD:[0-9]+]]:2 = stablehlo.optimization_barrier
// CHECK-DAG: stablehlo.multiply %arg0, %[[HELD]]#0
// CHECK-DAG: stablehlo.negate %[[HELD]]#1
func.func public @main(%x: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %zero = stablehlo.constant dense<0> : tensor<2xi32>
  %neg = stablehlo.negate %x : tensor<2xi32>
  %held:2 = stablehlo.optimization_barrier %zero, %neg : tensor<2xi32>, tensor<2xi32>
  %a = stablehlo.multiply %x, %held#0 : tensor<2xi32>
  %b = stablehlo.negate %held#1 : tensor<2xi32>
  return %a, %b : tensor<2xi32>, tensor<2xi32>
}
