// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Folding must round after each op in the op's own type (256 + 1 + 1 is 256 in bf16), round ties
// away from zero for round_nearest_afz, give remainder the dividend's sign, and keep sign(-0) = -0.

// CHECK-NOT: 2.580000e+02
// CHECK: {{stablehlo.round_nearest_afz|dense<.3.0+e.00, -5.0+e.00, -0.0+e.00, 0.0+e.00.>}}
// CHECK-NOT: 2.580000e+02
func.func public @main() -> (tensor<2xbf16>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %base = stablehlo.constant dense<[256.0, 3.0]> : tensor<2xbf16>
  %one = stablehlo.constant dense<1.0> : tensor<2xbf16>
  %s1 = stablehlo.add %base, %one : tensor<2xbf16>
  %s2 = stablehlo.add %s1, %one : tensor<2xbf16>
  %v = stablehlo.constant dense<[2.5, -4.5, -0.0, 0.49999997]> : tensor<4xf32>
  %w = stablehlo.constant dense<[-2.0, 2.0, 1.0, 0.0]> : tensor<4xf32>
  %afz = stablehlo.round_nearest_afz %v : tensor<4xf32>
  %rem = stablehlo.remainder %v, %w : tensor<4xf32>
  %sgn = stablehlo.sign %v : tensor<4xf32>
  %ang = stablehlo.atan2 %v, %v : tensor<4xf32>
  return %s2, %afz, %rem, %sgn, %ang : tensor<2xbf16>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}
