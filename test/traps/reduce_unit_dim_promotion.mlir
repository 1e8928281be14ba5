// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Reducing a size-1 dimension with a wider accumulator changes the element type:
// a bare reshape is ill-typed, a convert is needed too.
// INPUT 0: dense<[[1.5], [-2.0], [96.0]]> : tensor<3x1xbf16>

// CHECK: stablehlo.convert {{.*}}xbf16>) -> tensor<3x{{(1x)?}}f32>
func.func public @main(%x: tensor<3x1xbf16>) -> tensor<3xf32> {
  %init = stablehlo.constant dense<0.0> : tensor<bf16>
  %r = "stablehlo.reduce"(%x, %init) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %s = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %s : tensor<f32>
  }) {dimensions = array<i64: 1>} : (tensor<3x1xbf16>, tensor<bf16>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}
