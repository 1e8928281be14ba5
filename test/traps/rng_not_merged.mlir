// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Two draws with identical constant operands are independent: both must remain, unfolded.
// UNCHECKED: its result is random.

// CHECK: %[[FIRST:[0-9]+]] = stablehlo.rng
// CHECK: %[[SECOND:[0-9]+]] = stablehlo.rng
// CHECK: stablehlo.subtract %[[FIRST]], %[[SECOND]]
func.func public @main() -> tensor<8xf32> {
  %lo = stablehlo.constant dense<-1.0> : tensor<f32>
  %hi = stablehlo.constant dense<1.0> : tensor<f32>
  %shape = stablehlo.constant dense<[8]> : tensor<1xi64>
  %first = stablehlo.rng %lo, %hi, %shape, distribution = UNIFORM : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<8xf32>
  %second = stablehlo.rng %lo, %hi, %shape, distribution = UNIFORM : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<8xf32>
  %gap = stablehlo.subtract %first, %second : tensor<8xf32>
  return %gap : tensor<8xf32>
}
