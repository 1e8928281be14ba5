// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// A broadcast_in_dim that only permutes equals a transpose by the INVERSE permutation.
// On a cube both directions type-check, so only the values reveal a mix-up.
// INPUT 0: dense<[[[0, 1], [2, 3]], [[4, 5], [6, 7]]]> : tensor<2x2x2xi32>

// CHECK: {{broadcast_in_dim %arg0, dims = .1, 2, 0|transpose %arg0, dims = .2, 0, 1}}
func.func public @main(%x: tensor<2x2x2xi32>) -> tensor<2x2x2xi32> {
  %r = stablehlo.broadcast_in_dim %x, dims = [1, 2, 0] : (tensor<2x2x2xi32>) -> tensor<2x2x2xi32>
  return %r : tensor<2x2x2xi32>
}
