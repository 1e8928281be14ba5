// RUN: hlo-opt %s --raise | FileCheck %s

// CHECK-LABEL: func.func @scaled
// CHECK-NOT: stablehlo.composite
func.func @scaled(%x: tensor<2x3x4xf32>, %gain: tensor<4xf32>) -> tensor<2x3x4xf32> {
  %scale = stablehlo.constant dense<2.0> : tensor<6xf32>
  %offset = stablehlo.constant dense<0.0> : tensor<6xf32>
  %0 = stablehlo.reshape %x : (tensor<2x3x4xf32>) -> tensor<1x6x4xf32>
  %1:3 = "stablehlo.batch_norm_training"(%0, %scale, %offset) {epsilon = 1.0e-03 : f32, feature_index = 1 : i64} : (tensor<1x6x4xf32>, tensor<6xf32>, tensor<6xf32>) -> (tensor<1x6x4xf32>, tensor<6xf32>, tensor<6xf32>)
  %2 = stablehlo.reshape %1#0 : (tensor<1x6x4xf32>) -> tensor<2x3x4xf32>
  %3 = stablehlo.broadcast_in_dim %gain, dims = [2] : (tensor<4xf32>) -> tensor<2x3x4xf32>
  %4 = stablehlo.multiply %2, %3 : tensor<2x3x4xf32>
  return %4 : tensor<2x3x4xf32>
}

// CHECK-LABEL: func.func @main
// CHECK: composite "hlo_opt.layer_norm" %arg0, %arg1, {{.*}}axis = 2
func.func @main(%x: tensor<2x3x4xf32>, %gain: tensor<4xf32>) -> tensor<2x3x4xf32> {
  %scale = stablehlo.constant dense<1.0> : tensor<6xf32>
  %offset = stablehlo.constant dense<0.0> : tensor<6xf32>
  %0 = stablehlo.reshape %x : (tensor<2x3x4xf32>) -> tensor<1x6x4xf32>
  %1:3 = "stablehlo.batch_norm_training"(%0, %scale, %offset) {epsilon = 1.0e-03 : f32, feature_index = 1 : i64} : (tensor<1x6x4xf32>, tensor<6xf32>, tensor<6xf32>) -> (tensor<1x6x4xf32>, tensor<6xf32>, tensor<6xf32>)
  %2 = stablehlo.reshape %1#0 : (tensor<1x6x4xf32>) -> tensor<2x3x4xf32>
  %3 = stablehlo.broadcast_in_dim %gain, dims = [2] : (tensor<4xf32>) -> tensor<2x3x4xf32>
  %4 = stablehlo.multiply %2, %3 : tensor<2x3x4xf32>
  return %4 : tensor<2x3x4xf32>
}
