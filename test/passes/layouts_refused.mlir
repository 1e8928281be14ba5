// RUN: hlo-opt %s --optimize='target=%S/Inputs/no_select.toml' | FileCheck %s

// The target refuses the reduction in its new layout, and folding undoes the rest of the plan.
// CHECK: stablehlo.reduce
func.func @main(%x: tensor<2x2x1xf32>, %index: tensor<i32>, %least: tensor<f32>) -> tensor<1x2xi32> {
  %0 = stablehlo.transpose %x, dims = [2, 1, 0] : (tensor<2x2x1xf32>) -> tensor<1x2x2xf32>
  %1 = stablehlo.iota dim = 2 : tensor<1x2x2xi32>
  %2:2 = stablehlo.reduce(%0 init: %least), (%1 init: %index) across dimensions = [2] : (tensor<1x2x2xf32>, tensor<1x2x2xi32>, tensor<f32>, tensor<i32>) -> (tensor<1x2xf32>, tensor<1x2xi32>)
   reducer(%a: tensor<f32>, %b: tensor<f32>) (%i: tensor<i32>, %j: tensor<i32>) {
    %3 = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %4 = stablehlo.select %3, %a, %b : tensor<i1>, tensor<f32>
    %5 = stablehlo.select %3, %i, %j : tensor<i1>, tensor<i32>
    stablehlo.return %4, %5 : tensor<f32>, tensor<i32>
  }
  return %2#1 : tensor<1x2xi32>
}
