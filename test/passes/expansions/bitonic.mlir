// RUN: hlo-opt %s --pipeline='expand{target=%S/Inputs/straight.toml}' | FileCheck %s

// CHECK-LABEL: @ties_keep_their_order
// CHECK-NOT: stablehlo.sort
// CHECK: return
func.func @ties_keep_their_order(%x: tensor<6x2xi2>, %y: tensor<6x2xf32>) -> tensor<6x2xf32> {
  %keys, %0 = "stablehlo.sort"(%x, %y) <{dimension = 0 : i64, is_stable = true}> ({
  ^bb0(%a: tensor<i2>, %b: tensor<i2>, %c: tensor<f32>, %d: tensor<f32>):
    %less = stablehlo.compare GT, %a, %b : (tensor<i2>, tensor<i2>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<6x2xi2>, tensor<6x2xf32>) -> (tensor<6x2xi2>, tensor<6x2xf32>)
  return %0 : tensor<6x2xf32>
}

// CHECK-LABEL: @a_comparator_that_is_not_elementwise
// CHECK: stablehlo.sort
func.func @a_comparator_that_is_not_elementwise(%x: tensor<3xi2>, %y: tensor<3xf32>) -> tensor<3xf32> {
  %keys, %0 = "stablehlo.sort"(%x, %y) <{dimension = 0 : i64, is_stable = true}> ({
  ^bb0(%a: tensor<i2>, %b: tensor<i2>, %c: tensor<f32>, %d: tensor<f32>):
    %e = stablehlo.reshape %b : (tensor<i2>) -> tensor<i2>
    %less = stablehlo.compare GT, %a, %e : (tensor<i2>, tensor<i2>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<3xi2>, tensor<3xf32>) -> (tensor<3xi2>, tensor<3xf32>)
  return %0 : tensor<3xf32>
}
