// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// This normalises over dimension 0 of a square input with a large mean. It must not be taken for
// last-axis layer norm, nor rewritten to mean(x*x) - mean(x)^2, which cancels badly in f32.
// INPUT 0: dense<[[20000.0, 3.0], [20001.0, 3.0]]> : tensor<2x2xf32>

// CHECK-NOT: stablehlo.multiply %arg0, %arg0
// CHECK: across dimensions = [0]
// CHECK: %[[DEVIATION:[0-9]+]] = stablehlo.subtract %arg0
// CHECK: stablehlo.multiply %[[DEVIATION]], %[[DEVIATION]]
// CHECK: across dimensions = [0]
func.func public @main(%x: tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2xf32>) {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %n = stablehlo.constant dense<2.0> : tensor<2xf32>
  %eps = stablehlo.constant dense<1.0e-12> : tensor<2xf32>
  %sum = stablehlo.reduce(%x init: %z) applies stablehlo.add across dimensions = [0] : (tensor<2x2xf32>, tensor<f32>) -> tensor<2xf32>
  %mean = stablehlo.divide %sum, %n : tensor<2xf32>
  %meanb = stablehlo.broadcast_in_dim %mean, dims = [1] : (tensor<2xf32>) -> tensor<2x2xf32>
  %dev = stablehlo.subtract %x, %meanb : tensor<2x2xf32>
  %sq = stablehlo.multiply %dev, %dev : tensor<2x2xf32>
  %ssq = stablehlo.reduce(%sq init: %z) applies stablehlo.add across dimensions = [0] : (tensor<2x2xf32>, tensor<f32>) -> tensor<2xf32>
  %var = stablehlo.divide %ssq, %n : tensor<2xf32>
  %safe = stablehlo.add %var, %eps : tensor<2xf32>
  %inv = stablehlo.rsqrt %safe : tensor<2xf32>
  %invb = stablehlo.broadcast_in_dim %inv, dims = [1] : (tensor<2xf32>) -> tensor<2x2xf32>
  %out = stablehlo.multiply %dev, %invb : tensor<2x2xf32>
  return %out, %var : tensor<2x2xf32>, tensor<2xf32>
}
