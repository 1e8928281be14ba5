// RUN: hlo-opt %s --refine-shapes --input-shape=3 | FileCheck %s
// UNCHECKED: JAX's refinement, which the check uses, cannot read quantised types.

// The types of the arguments go to jaxlib as one list, in which these commas separate nothing.
// CHECK: @main(%arg0: tensor<3x!quant.uniform<i8:f32, 5.000000e-01:1>>, %arg1: tuple<tensor<2xf32>, tensor<i32>>)
// CHECK-NEXT: stablehlo.sign %arg0 : tensor<3x!quant
!q = !quant.uniform<i8:f32, 0.5:1>
func.func @main(%q: tensor<?x!q>, %t: tuple<tensor<2xf32>, tensor<i32>>) -> tensor<?x!q> {
  %sign = stablehlo.sign %q : tensor<?x!q>
  return %sign : tensor<?x!q>
}
