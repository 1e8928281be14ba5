// RUN: hlo-opt %s --expand=target=iree | FileCheck %s

// CHECK-LABEL: @unsigned_promotion(
// CHECK: convert %arg0 : (tensor<2x3xui8>) -> tensor<2x3xui32>
// CHECK: dot_general {{.*}} (tensor<2x3xi32>, tensor<3x2xi32>)
func.func @unsigned_promotion(%x: tensor<2x3xui8>, %y: tensor<3x2xui8>) -> tensor<2x2xi32> {
  %0 = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : (tensor<2x3xui8>, tensor<3x2xui8>) -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}

// CHECK-LABEL: @signed_promotion(
// CHECK-NEXT: dot_general %arg0, %arg1
func.func @signed_promotion(%x: tensor<2x3xi8>, %y: tensor<3x2xi8>) -> tensor<2x2xi32> {
  %0 = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : (tensor<2x3xi8>, tensor<3x2xi8>) -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}

// CHECK-LABEL: @unsigned_extension(
// CHECK: (tensor<2x3xi1>) -> tensor<2x3xi32>
// CHECK-NEXT: (tensor<2x3xi32>) -> tensor<2x3xf32>
// CHECK-NEXT: dot_general
func.func @unsigned_extension(%x: tensor<2x3xi1>, %y: tensor<2x3xf32>) -> tensor<2xf32> {
  %p = stablehlo.convert %x : (tensor<2x3xi1>) -> tensor<2x3xf32>
  %0 = stablehlo.dot_general %p, %y, batching_dims = [0] x [0], contracting_dims = [1] x [1]
    : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @signed_extension(
// CHECK-NEXT: (tensor<2x3xi8>) -> tensor<2x3xf32>
// CHECK-NEXT: dot_general
func.func @signed_extension(%x: tensor<2x3xi8>, %y: tensor<2x3xf32>) -> tensor<2xf32> {
  %p = stablehlo.convert %x : (tensor<2x3xi8>) -> tensor<2x3xf32>
  %0 = stablehlo.dot_general %p, %y, batching_dims = [0] x [0], contracting_dims = [1] x [1]
    : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @of_the_same_width(
// CHECK-NEXT: (tensor<2x3xui32>) -> tensor<2x3xf32>
// CHECK-NEXT: dot_general
func.func @of_the_same_width(%x: tensor<2x3xui32>, %y: tensor<2x3xf32>) -> tensor<2xf32> {
  %p = stablehlo.convert %x : (tensor<2x3xui32>) -> tensor<2x3xf32>
  %0 = stablehlo.dot_general %p, %y, batching_dims = [0] x [0], contracting_dims = [1] x [1]
    : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @unsigned_convolution(
// CHECK: convolution{{.*}} -> tensor<1x3x6xi32>
func.func @unsigned_convolution(%x: tensor<3x3x1xui32>) -> tensor<1x3x6xui32> {
  %k = stablehlo.constant dense<4> : tensor<2x6x1xui32>
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [f, b, 0]x[0, o, i]->[0, b, f],
    window = {pad = [[0, 1]]} {batch_group_count = 1 : i64, feature_group_count = 3 : i64}
    : (tensor<3x3x1xui32>, tensor<2x6x1xui32>) -> tensor<1x3x6xui32>
  return %0 : tensor<1x3x6xui32>
}

// CHECK-LABEL: @signed_convolution(
// CHECK-NOT: bitcast_convert
func.func @signed_convolution(%x: tensor<3x3x1xi32>) -> tensor<1x3x6xi32> {
  %k = stablehlo.constant dense<4> : tensor<2x6x1xi32>
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [f, b, 0]x[0, o, i]->[0, b, f],
    window = {pad = [[0, 1]]} {batch_group_count = 1 : i64, feature_group_count = 3 : i64}
    : (tensor<3x3x1xi32>, tensor<2x6x1xi32>) -> tensor<1x3x6xi32>
  return %0 : tensor<1x3x6xi32>
}

// CHECK-LABEL: @depthwise_into_a_wider_type
// CHECK-COUNT-2: stablehlo.optimization_barrier
// CHECK: stablehlo.convolution{{.*}}(tensor<1x3x2xi32>, tensor<1x1x2xi32>)
func.func @depthwise_into_a_wider_type(%x: tensor<1x3x2xi8>, %k: tensor<1x1x2xi8>) -> tensor<1x3x2xi32> {
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x3x2xi8>, tensor<1x1x2xi8>) -> tensor<1x3x2xi32>
  return %0 : tensor<1x3x2xi32>
}

// CHECK-LABEL: @two_outputs_for_each_channel
// CHECK-NEXT: stablehlo.convolution(%arg0, %arg1)
func.func @two_outputs_for_each_channel(%x: tensor<1x3x2xi8>, %k: tensor<1x1x4xi8>) -> tensor<1x3x4xi32> {
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x3x2xi8>, tensor<1x1x4xi8>) -> tensor<1x3x4xi32>
  return %0 : tensor<1x3x4xi32>
}
