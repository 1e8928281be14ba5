// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// A float times zero is not always +0: NaN and infinity give NaN, negatives give -0.
// The same goes for multiplying by the zero border of a pad.
// INPUT 0: dense<[0x7FC00000, 0x7F800000, -6.5, 2.0]> : tensor<4xf32>

// CHECK: stablehlo.multiply {{.*}} : tensor<4xf32>
// CHECK: stablehlo.multiply {{.*}} : tensor<4xf32>
func.func public @main(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %zeros = stablehlo.constant dense<0.0> : tensor<4xf32>
  %plain = stablehlo.multiply %x, %zeros : tensor<4xf32>
  %fill = stablehlo.constant dense<0.0> : tensor<f32>
  %tail = stablehlo.slice %x [3:4] : (tensor<4xf32>) -> tensor<1xf32>
  %mask = stablehlo.pad %tail, %fill, low = [3], high = [0], interior = [0] : (tensor<1xf32>, tensor<f32>) -> tensor<4xf32>
  %masked = stablehlo.multiply %mask, %x : tensor<4xf32>
  return %plain, %masked : tensor<4xf32>, tensor<4xf32>
}
