// RUN: hlo-opt %s --split-input-file --lower-custom-calls | FileCheck %s

// CHECK-LABEL: @all_dimensions_in_f32
// CHECK: applies stablehlo.add across dimensions = [0, 1] : (tensor<2x6xf32>, tensor<f32>)
// CHECK: stablehlo.convert {{.*}} -> tensor<f16>
func.func @all_dimensions_in_f32(%x: tensor<2x6xf16>) -> tensor<f16> {
  %0 = stablehlo.custom_call @reduce_sum(%x) : (tensor<2x6xf16>) -> tensor<f16>
  return %0 : tensor<f16>
}

// CHECK-LABEL: @keepdim
// CHECK: applies stablehlo.add across dimensions = [1]
// CHECK: stablehlo.divide
// CHECK: stablehlo.reshape {{.*}} -> tensor<2x1xf32>
func.func @keepdim(%x: tensor<2x6xf32>) -> tensor<2x1xf32> {
  %0 = stablehlo.custom_call @reduce_mean(%x) {dimensions = [-1], keepdim = true} : (tensor<2x6xf32>) -> tensor<2x1xf32>
  return %0 : tensor<2x1xf32>
}

// CHECK-LABEL: @integer_extremes
// CHECK: stablehlo.constant dense<-128>
// CHECK: applies stablehlo.maximum across dimensions = [0]
// CHECK: stablehlo.constant dense<127>
// CHECK: applies stablehlo.minimum across dimensions = [0]
func.func @integer_extremes(%x: tensor<2x6xi8>) -> tensor<i8> {
  %0 = stablehlo.custom_call @reduce_max(%x) {dimensions = 0} : (tensor<2x6xi8>) -> tensor<6xi8>
  %1 = stablehlo.custom_call @reduce_min(%0) : (tensor<6xi8>) -> tensor<i8>
  return %1 : tensor<i8>
}

// -----

sdy.mesh @mesh = <["x"=1]>

// CHECK-LABEL: @sharding_goes_to_the_result
// CHECK: %[[D:.*]] = stablehlo.subtract %arg0,
// CHECK: stablehlo.multiply %[[D]], %[[D]]
// CHECK: %[[Y:.*]] = stablehlo.divide {{.*}}sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{"x"}]>]>
// CHECK-NEXT: return %[[Y]]
func.func @sharding_goes_to_the_result(%x: tensor<2x6xf32>) -> tensor<2xf32> {
  %0 = stablehlo.custom_call @reduce_variance(%x) {dimensions = [1], sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{"x"}]>]>} : (tensor<2x6xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
