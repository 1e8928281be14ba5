// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Per-axis quantisation names a dimension of the reshaped value, so the quantise
// cannot move above the reshape with its type unchanged.
// INPUT 0: dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : tensor<6xf32>

// CHECK: stablehlo.reshape %arg0
// CHECK: stablehlo.uniform_quantize {{.*}} -> tensor<2x3x!quant.uniform<i8:f32:1,
func.func public @main(%x: tensor<6xf32>) -> tensor<2x3xf32> {
  %grid = stablehlo.reshape %x : (tensor<6xf32>) -> tensor<2x3xf32>
  %q = stablehlo.uniform_quantize %grid : (tensor<2x3xf32>) -> tensor<2x3x!quant.uniform<i8:f32:1, {0.5, 2.0, 4.0}>>
  %r = stablehlo.uniform_dequantize %q : (tensor<2x3x!quant.uniform<i8:f32:1, {0.5, 2.0, 4.0}>>) -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}
