// RUN: hlo-opt %s --pipeline='expand{target=%S/Inputs/straight.toml}' | FileCheck %s

// CHECK-LABEL: @three_branches
// CHECK-NOT: stablehlo.case
// CHECK-COUNT-2: stablehlo.select
func.func @three_branches(%i: tensor<i32>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "stablehlo.case"(%i) ({
    stablehlo.return %x : tensor<2xf32>
  }, {
    %y = stablehlo.negate %x : tensor<2xf32>
    stablehlo.return %y : tensor<2xf32>
  }, {
    %y = stablehlo.add %x, %x : tensor<2xf32>
    stablehlo.return %y : tensor<2xf32>
  }) : (tensor<i32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @two_branches
// CHECK: stablehlo.select %arg0
func.func @two_branches(%p: tensor<i1>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "stablehlo.if"(%p) ({
    %y = stablehlo.negate %x : tensor<2xf32>
    stablehlo.return %y : tensor<2xf32>
  }, {
    stablehlo.return %x : tensor<2xf32>
  }) : (tensor<i1>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @a_loop_that_may_not_end_is_not_run_for_nothing
// CHECK: stablehlo.if
func.func @a_loop_that_may_not_end_is_not_run_for_nothing(%p: tensor<i1>, %x: tensor<ui8>) -> tensor<ui8> {
  %0 = "stablehlo.if"(%p) ({
    %1 = stablehlo.while(%y = %x) : tensor<ui8>
    cond {
      %more = stablehlo.compare GT, %y, %x : (tensor<ui8>, tensor<ui8>) -> tensor<i1>
      stablehlo.return %more : tensor<i1>
    } do {
      stablehlo.return %y : tensor<ui8>
    }
    stablehlo.return %1 : tensor<ui8>
  }, {
    stablehlo.return %x : tensor<ui8>
  }) : (tensor<i1>) -> tensor<ui8>
  return %0 : tensor<ui8>
}
