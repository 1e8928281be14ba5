// RUN: hlo-opt %s --expand=target=iree | FileCheck %s

// CHECK-LABEL: @transposing_broadcast(
// CHECK-NEXT: transpose %arg0, dims = [2, 0, 1]
func.func @transposing_broadcast(%x: tensor<2x2x2xf32>) -> tensor<2x2x2xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1, 2, 0] : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  return %0 : tensor<2x2x2xf32>
}

// CHECK-LABEL: @also_repeating(
// CHECK-NEXT: broadcast_in_dim
func.func @also_repeating(%x: tensor<2x1x2xf32>) -> tensor<2x2x2xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1, 2, 0] : (tensor<2x1x2xf32>) -> tensor<2x2x2xf32>
  return %0 : tensor<2x2x2xf32>
}

// CHECK-LABEL: @reverse_of_scalar(
// CHECK-NEXT: reshape
func.func @reverse_of_scalar(%x: tensor<i32>) -> tensor<i32> {
  %0 = stablehlo.reverse %x, dims = [] : tensor<i32>
  return %0 : tensor<i32>
}

// CHECK-LABEL: @of_vector(
// CHECK-NEXT: stablehlo.reverse
func.func @of_vector(%x: tensor<2xi32>) -> tensor<2xi32> {
  %0 = stablehlo.reverse %x, dims = [] : tensor<2xi32>
  return %0 : tensor<2xi32>
}

// CHECK-LABEL: @raised_element(
// CHECK: reshape
// CHECK-NEXT: slice {{.*}} [0:1, 1:2]
func.func @raised_element(%x: tensor<3xf32>) -> (tensor<1x1xf32>, tensor<1x1xf32>) {
  %y = stablehlo.abs %x : tensor<3xf32>
  %part = stablehlo.slice %y [1:2] : (tensor<3xf32>) -> tensor<1xf32>
  %0 = stablehlo.reshape %part : (tensor<1xf32>) -> tensor<1x1xf32>
  %1 = stablehlo.negate %0 : tensor<1x1xf32>
  return %0, %1 : tensor<1x1xf32>, tensor<1x1xf32>
}

// CHECK-LABEL: @two_elements(
// CHECK: slice
// CHECK-NEXT: reshape
func.func @two_elements(%x: tensor<3xf32>) -> (tensor<1x2xf32>, tensor<1x2xf32>) {
  %y = stablehlo.abs %x : tensor<3xf32>
  %part = stablehlo.slice %y [1:3] : (tensor<3xf32>) -> tensor<2xf32>
  %0 = stablehlo.reshape %part : (tensor<2xf32>) -> tensor<1x2xf32>
  %1 = stablehlo.negate %0 : tensor<1x2xf32>
  return %0, %1 : tensor<1x2xf32>, tensor<1x2xf32>
}

// CHECK-LABEL: @narrow_start_indices(
// CHECK: convert %arg2 : (tensor<i8>) -> tensor<i64>
func.func @narrow_start_indices(%x: tensor<4xf32>, %y: tensor<2xf32>, %z: tensor<i8>) -> tensor<4xf32> {
  %0 = "stablehlo.dynamic_update_slice"(%x, %y, %z) : (tensor<4xf32>, tensor<2xf32>, tensor<i8>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @unsigned_start(
// CHECK: clamp
func.func @unsigned_start(%x: tensor<4xf32>, %y: tensor<2xf32>, %z: tensor<ui64>) -> tensor<4xf32> {
  %0 = "stablehlo.dynamic_update_slice"(%x, %y, %z) : (tensor<4xf32>, tensor<2xf32>, tensor<ui64>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @wide_start(
// CHECK-NEXT: dynamic_update_slice
func.func @wide_start(%x: tensor<4xf32>, %y: tensor<2xf32>, %z: tensor<i32>) -> tensor<4xf32> {
  %0 = "stablehlo.dynamic_update_slice"(%x, %y, %z) : (tensor<4xf32>, tensor<2xf32>, tensor<i32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @unsigned_dimension_size(
// CHECK: bitcast_convert
func.func @unsigned_dimension_size(%x: tensor<?xui8>) -> tensor<i32> {
  %0 = "stablehlo.get_dimension_size"(%x) <{dimension = 0 : i64}> : (tensor<?xui8>) -> tensor<i32>
  return %0 : tensor<i32>
}

// CHECK-LABEL: @signed_size(
// CHECK-NEXT: get_dimension_size
func.func @signed_size(%x: tensor<?xi8>) -> tensor<i32> {
  %0 = "stablehlo.get_dimension_size"(%x) <{dimension = 0 : i64}> : (tensor<?xi8>) -> tensor<i32>
  return %0 : tensor<i32>
}

// CHECK-LABEL: @dynamic_self_operand(
// CHECK-NOT: subtract
// CHECK: dynamic_broadcast_in_dim
func.func @dynamic_self_operand(%x: tensor<?xi32>) -> tensor<?xi32> {
  %0 = stablehlo.subtract %x, %x : tensor<?xi32>
  return %0 : tensor<?xi32>
}

// CHECK-LABEL: @static_self_operand(
// CHECK-NEXT: subtract
func.func @static_self_operand(%x: tensor<3xi32>) -> tensor<3xi32> {
  %0 = stablehlo.subtract %x, %x : tensor<3xi32>
  return %0 : tensor<3xi32>
}
