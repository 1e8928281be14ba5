// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Empty operands can give non-empty results (pad fill, zeros from an empty contraction).
// The output must stay within the stablehlo and func dialects.
// INPUT 0: dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>

// CHECK-NOT: {{= (tensor|arith|shape)\.}}
// CHECK: dense<7.000000e+00>
// CHECK-NOT: {{= (tensor|arith|shape)\.}}
func.func public @main(%x: tensor<2x2xf32>) -> (tensor<2x3xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x0xf32>) {
  %none = stablehlo.slice %x [0:2, 2:2] : (tensor<2x2xf32>) -> tensor<2x0xf32>
  %fill = stablehlo.constant dense<7.0> : tensor<f32>
  %pad = stablehlo.pad %none, %fill, low = [0, 1], high = [0, 2], interior = [0, 4] : (tensor<2x0xf32>, tensor<f32>) -> tensor<2x3xf32>
  %dot = stablehlo.dot_general %none, %none, contracting_dims = [1] x [1] : (tensor<2x0xf32>, tensor<2x0xf32>) -> tensor<2x2xf32>
  %cat = stablehlo.concatenate %none, %x, %none, dim = 1 : (tensor<2x0xf32>, tensor<2x2xf32>, tensor<2x0xf32>) -> tensor<2x2xf32>
  %neg = stablehlo.negate %none : tensor<2x0xf32>
  return %pad, %dot, %cat, %neg : tensor<2x3xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x0xf32>
}
