// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Each value here has 3.6 billion elements. Optimising must stay fast and the output small:
// never expand the splat, the iota, the broadcast or the pad. Do not execute this program.
// UNCHECKED: its values do not fit in memory.

// CHECK-NOT: dense<"0x
// CHECK-DAG: stablehlo.iota
// CHECK-DAG: stablehlo.broadcast_in_dim
// CHECK-DAG: stablehlo.pad
func.func public @main() -> (tensor<60000x60000xf32>, tensor<60000x60000xf32>, tensor<60000x60000xf32>) {
  %splat = stablehlo.constant dense<1.5> : tensor<60000x60000xf32>
  %flip = stablehlo.transpose %splat, dims = [1, 0] : (tensor<60000x60000xf32>) -> tensor<60000x60000xf32>
  %sq = stablehlo.multiply %flip, %splat : tensor<60000x60000xf32>
  %ramp = stablehlo.iota dim = 1 : tensor<60000x60000xf32>
  %a = stablehlo.add %ramp, %sq : tensor<60000x60000xf32>
  %pair = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %tiled = stablehlo.broadcast_in_dim %pair, dims = [1] : (tensor<2xf32>) -> tensor<1800000000x2xf32>
  %b = stablehlo.reshape %tiled : (tensor<1800000000x2xf32>) -> tensor<60000x60000xf32>
  %seed = stablehlo.constant dense<9.0> : tensor<1x1xf32>
  %fill = stablehlo.constant dense<0.0> : tensor<f32>
  %c = stablehlo.pad %seed, %fill, low = [0, 0], high = [59999, 59999], interior = [0, 0] : (tensor<1x1xf32>, tensor<f32>) -> tensor<60000x60000xf32>
  return %a, %b, %c : tensor<60000x60000xf32>, tensor<60000x60000xf32>, tensor<60000x60000xf32>
}
