// RUN: hlo-opt %s --lower-custom-calls | FileCheck %s

// CHECK-LABEL: @maximum_first
// CHECK: applies stablehlo.maximum across dimensions = [1]
// CHECK: %[[SHIFTED:.*]] = stablehlo.subtract %arg0,
// CHECK: %[[E:.*]] = stablehlo.exponential %[[SHIFTED]]
// CHECK: applies stablehlo.add across dimensions = [1]
// CHECK: stablehlo.divide %[[E]],
func.func @maximum_first(%x: tensor<2x6xf32>) -> tensor<2x6xf32> {
  %0 = stablehlo.custom_call @softmax(%x) {has_side_effect = false} : (tensor<2x6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// CHECK-LABEL: @log_of_the_sum_only
// CHECK: %[[SHIFTED:.*]] = stablehlo.subtract %arg0,
// CHECK: %[[SUM:.*]] = stablehlo.reduce{{.*}} applies stablehlo.add across dimensions = [0]
// CHECK: stablehlo.log %[[SUM]]
// CHECK: stablehlo.subtract %[[SHIFTED]],
func.func @log_of_the_sum_only(%x: tensor<2x6xf32>) -> tensor<2x6xf32> {
  %0 = stablehlo.custom_call @log_softmax(%x) {axis = -2} : (tensor<2x6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}
