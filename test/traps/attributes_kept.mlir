// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Frontend attributes, shardings and locations must survive a rewrite. The rank-2 sharding on the
// negate is meaningless on a rank-1 value, so that op cannot simply move above the reshape.
// INPUT 0: dense<[[1.0, 2.0, 3.0, 4.0]]> : tensor<1x4xf32>
// INPUT 1: dense<[5.0, 6.0, 7.0, 8.0]> : tensor<4xf32>

// CHECK-DAG: %arg0: tensor<1x4xf32> {mhlo.sharding = "{replicated}"}
// CHECK-DAG: {mhlo.frontend_attributes = {stage = "first"}, mhlo.sharding = "{devices=[2,1]<=[2]}"}
// CHECK-DAG: {mhlo.sharding = "{devices=[1,2]<=[2]}"} : tensor<2x2xf32>
// CHECK-DAG: loc("to_column")
// CHECK-DAG: loc("flip_sign")
func.func public @main(%x: tensor<1x4xf32> {mhlo.sharding = "{replicated}"}, %y: tensor<4xf32>) -> (tensor<4x1xf32>, tensor<2x2xf32>) {
  %col = stablehlo.transpose %x, dims = [1, 0] {mhlo.frontend_attributes = {stage = "first"}, mhlo.sharding = "{devices=[2,1]<=[2]}"} : (tensor<1x4xf32>) -> tensor<4x1xf32> loc("to_column")
  %sq = stablehlo.reshape %y : (tensor<4xf32>) -> tensor<2x2xf32> loc("to_square")
  %neg = stablehlo.negate %sq {mhlo.sharding = "{devices=[1,2]<=[2]}"} : tensor<2x2xf32> loc("flip_sign")
  return %col, %neg : tensor<4x1xf32>, tensor<2x2xf32>
}
