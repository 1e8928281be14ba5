// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Reducing an empty dimension yields the init value (not zero), converted to the accumulator type.
// INPUT 0: dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf16>

// CHECK-DAG: dense<0xFC00>
// CHECK-DAG: dense<1.000000e+00>
// CHECK: return {{.*}} : tensor<2xf16>, tensor<2xf32>
func.func public @main(%x: tensor<2x2xf16>) -> (tensor<2xf16>, tensor<2xf32>) {
  %none = stablehlo.slice %x [0:2, 1:1] : (tensor<2x2xf16>) -> tensor<2x0xf16>
  %lowest = stablehlo.constant dense<0xFC00> : tensor<f16>
  %mx = stablehlo.reduce(%none init: %lowest) applies stablehlo.maximum across dimensions = [1] : (tensor<2x0xf16>, tensor<f16>) -> tensor<2xf16>
  %unit = stablehlo.constant dense<1.0> : tensor<f16>
  %prod = "stablehlo.reduce"(%none, %unit) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %p = stablehlo.multiply %a, %b : tensor<f32>
    stablehlo.return %p : tensor<f32>
  }) {dimensions = array<i64: 1>} : (tensor<2x0xf16>, tensor<f16>) -> tensor<2xf32>
  return %mx, %prod : tensor<2xf16>, tensor<2xf32>
}
