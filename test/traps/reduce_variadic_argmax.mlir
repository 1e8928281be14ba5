// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Only the index result is used, but it depends on the value operand, which must stay.
// Ties go to the lowest index: the answer is [1, 0].
// INPUT 0: dense<[[2.0, 8.0, 8.0, 1.0], [-3.0, -5.0, -3.0, -4.0]]> : tensor<2x4xf32>

// CHECK: %[[BEST:[0-9]+]]:2 = stablehlo.reduce(%arg0
// CHECK: stablehlo.minimum
// CHECK: return %[[BEST]]#1
func.func public @main(%x: tensor<2x4xf32>) -> tensor<2xi32> {
  %pos = stablehlo.iota dim = 1 : tensor<2x4xi32>
  %v0 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %i0 = stablehlo.constant dense<2147483647> : tensor<i32>
  %r:2 = "stablehlo.reduce"(%x, %pos, %v0, %i0) ({
  ^bb0(%va: tensor<f32>, %ia: tensor<i32>, %vb: tensor<f32>, %ib: tensor<i32>):
    %wins = stablehlo.compare GT, %va, %vb, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %tie = stablehlo.compare EQ, %va, %vb, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %first = stablehlo.minimum %ia, %ib : tensor<i32>
    %strict = stablehlo.select %wins, %ia, %ib : tensor<i1>, tensor<i32>
    %i = stablehlo.select %tie, %first, %strict : tensor<i1>, tensor<i32>
    %v = stablehlo.maximum %va, %vb : tensor<f32>
    stablehlo.return %v, %i : tensor<f32>, tensor<i32>
  }) {dimensions = array<i64: 1>} : (tensor<2x4xf32>, tensor<2x4xi32>, tensor<f32>, tensor<i32>) -> (tensor<2xf32>, tensor<2xi32>)
  return %r#1 : tensor<2xi32>
}
