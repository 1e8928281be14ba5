// RUN: hlo-opt %s --choose-platform=target=iree 2>&1 | FileCheck %s
// RUN: hlo-opt %s --choose-platform=platform=2 | FileCheck %s --check-prefix=LAST
// RUN: not hlo-opt %s --choose-platform=platform=3 2>&1 | FileCheck %s --check-prefix=NONE

// The first platform has a call that nothing lowers.
// UNCHECKED: no engine knows that call.
// CHECK: warning: of the 3 platforms, number 1 is kept, and arg0 is no longer read
// CHECK: hlo_opt.fixed_at = 1
// CHECK-NOT: stablehlo.case
// CHECK: stablehlo.sine
// LAST: stablehlo.cosine
// NONE: error: there is no platform 3, as @main is for 3, counted from 0
func.func @main(%platform: tensor<i32> {jax.global_constant = "_platform_index"}, %x: tensor<2xf32>) -> tensor<2xf32> {
  %first = stablehlo.constant dense<0> : tensor<i32>
  %second = stablehlo.constant dense<1> : tensor<i32>
  %third = stablehlo.constant dense<2> : tensor<i32>
  %rule = "stablehlo.case"(%platform) ({
    stablehlo.return %third : tensor<i32>
  }, {
    stablehlo.return %first : tensor<i32>
  }, {
    stablehlo.return %second : tensor<i32>
  }) : (tensor<i32>) -> tensor<i32>
  %0 = "stablehlo.case"(%rule) ({
    %y = stablehlo.sine %x : tensor<2xf32>
    stablehlo.return %y : tensor<2xf32>
  }, {
    %y = stablehlo.cosine %x : tensor<2xf32>
    stablehlo.return %y : tensor<2xf32>
  }, {
    %y = stablehlo.custom_call @tpu_custom_call(%x) : (tensor<2xf32>) -> tensor<2xf32>
    stablehlo.return %y : tensor<2xf32>
  }) : (tensor<i32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
