// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s
// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse -o %t
// RUN: hlo-opt %t --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | diff %t -

// Rules that hoist and rules that sink shape ops all match here, as does operand swapping on two
// unfoldable constants. The pipeline must terminate, and a second run must change nothing.
// INPUT 0: dense<[[1.0, -2.0, 3.0], [-4.0, 5.0, -6.0]]> : tensor<2x3xf32>

// CHECK: stablehlo.concatenate
func.func public @main(%x: tensor<2x3xf32>) -> (tensor<12xf16>, tensor<2xf32>) {
  %t = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %n = stablehlo.negate %t : tensor<3x2xf32>
  %r = stablehlo.reshape %x : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %a = stablehlo.abs %r : tensor<3x2xf32>
  %cat = stablehlo.concatenate %n, %a, dim = 1 : (tensor<3x2xf32>, tensor<3x2xf32>) -> tensor<3x4xf32>
  %h = stablehlo.convert %cat : (tensor<3x4xf32>) -> tensor<3x4xf16>
  %flat = stablehlo.reshape %h : (tensor<3x4xf16>) -> tensor<12xf16>
  %w0 = stablehlo.constant dense_resource<first_blob> : tensor<2xf32>
  %w1 = stablehlo.constant dense_resource<second_blob> : tensor<2xf32>
  %w = stablehlo.add %w0, %w1 : tensor<2xf32>
  return %flat, %w : tensor<12xf16>, tensor<2xf32>
}
{-#
  dialect_resources: {
    builtin: {
      first_blob: "0x040000000000803F00000040",
      second_blob: "0x040000000000404000008040"
    }
  }
#-}
