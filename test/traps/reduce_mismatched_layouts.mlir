// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// A full reduce ignores element order, but the multiply under it does not: the transpose on one
// side cannot be stripped, and a reshape to the same type is not a transpose. The sum is 86.
// INPUT 0: dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>

// CHECK-DAG: stablehlo.transpose
// CHECK-DAG: stablehlo.reshape
// CHECK: {{stablehlo.multiply|stablehlo.dot_general}}
func.func public @main(%x: tensor<2x3xi32>) -> tensor<i32> {
  %t = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xi32>) -> tensor<3x2xi32>
  %r = stablehlo.reshape %x : (tensor<2x3xi32>) -> tensor<3x2xi32>
  %p = stablehlo.multiply %t, %r : tensor<3x2xi32>
  %z = stablehlo.constant dense<0> : tensor<i32>
  %s = stablehlo.reduce(%p init: %z) applies stablehlo.add across dimensions = [0, 1] : (tensor<3x2xi32>, tensor<i32>) -> tensor<i32>
  return %s : tensor<i32>
}
