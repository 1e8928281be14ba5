// RUN: hlo-opt %s --split-input-file --simplify='only=dynamic' | FileCheck %s

// CHECK-LABEL: @reshape(
// CHECK-NEXT: stablehlo.reshape %arg0
// CHECK-NEXT: return
func.func @reshape(%x: tensor<6xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %1 = stablehlo.dynamic_reshape %x, %0 : (tensor<6xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// CHECK-LABEL: @broadcast(
// CHECK-NEXT: stablehlo.broadcast_in_dim %arg0
// CHECK-NEXT: return
func.func @broadcast(%x: tensor<3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %1 = stablehlo.dynamic_broadcast_in_dim %x, %0, dims = [1] : (tensor<3xf32>, tensor<2xi32>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

// CHECK-LABEL: @iota(
// CHECK-NEXT: stablehlo.iota dim = 1
// CHECK-NEXT: return
func.func @iota() -> tensor<2x3xi32> {
  %0 = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %1 = stablehlo.dynamic_iota %0, dim = 1 : (tensor<2xi32>) -> tensor<2x3xi32>
  return %1 : tensor<2x3xi32>
}

// CHECK-LABEL: @pad(
// CHECK-NEXT: stablehlo.pad %arg0, %arg1, low = [1], high = [2], interior = [1]
// CHECK-NEXT: return
func.func @pad(%x: tensor<3xf32>, %y: tensor<f32>) -> tensor<8xf32> {
  %0 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %1 = stablehlo.constant dense<[2]> : tensor<1xi32>
  %2 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %3 = stablehlo.dynamic_pad %x, %y, %0, %1, %2 : (tensor<3xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<8xf32>
  return %3 : tensor<8xf32>
}

// CHECK-LABEL: @static_size(
// CHECK-NEXT: constant dense<3>
// CHECK-NEXT: return
func.func @static_size(%x: tensor<2x3xf32>) -> tensor<i32> {
  %0 = stablehlo.get_dimension_size %x, dim = 1 : (tensor<2x3xf32>) -> tensor<i32>
  return %0 : tensor<i32>
}

// -----

// CHECK-LABEL: @slice(
// CHECK-NEXT: stablehlo.slice %arg0 [1:7:2]
// CHECK-NEXT: return
func.func @slice(%x: tensor<8xf32>) -> tensor<3xf32> {
  %0 = stablehlo.constant dense<[1]> : tensor<1xi32>
  %1 = stablehlo.constant dense<[7]> : tensor<1xi32>
  %2 = stablehlo.constant dense<[2]> : tensor<1xi32>
  %3 = stablehlo.real_dynamic_slice %x, %0, %1, %2 : (tensor<8xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xf32>
  return %3 : tensor<3xf32>
}

// -----

// CHECK-LABEL: @gather(
// CHECK-NEXT: stablehlo.gather"
// CHECK-SAME: slice_sizes = array<i64: 1, 2>
// CHECK-NEXT: return
func.func @gather(%x: tensor<5x3xf32>, %y: tensor<2xi32>) -> tensor<2x2xf32> {
  %0 = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %1 = "stablehlo.dynamic_gather"(%x, %y, %0) {
    dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>
  } : (tensor<5x3xf32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// -----

// CHECK-LABEL: @convolution(
// CHECK-NEXT: stablehlo.convolution
// CHECK-SAME: [1, 1]
// CHECK-NEXT: return
func.func @convolution(%x: tensor<1x4x1xf32>, %y: tensor<2x1x1xf32>) -> tensor<1x5x1xf32> {
  %0 = stablehlo.constant dense<[[1, 1]]> : tensor<1x2xi64>
  %1 = "stablehlo.dynamic_conv"(%x, %y, %0) {
    dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>,
    feature_group_count = 1 : i64, batch_group_count = 1 : i64
  } : (tensor<1x4x1xf32>, tensor<2x1x1xf32>, tensor<1x2xi64>) -> tensor<1x5x1xf32>
  return %1 : tensor<1x5x1xf32>
}

// -----

// CHECK-LABEL: @size_through_ops(
// CHECK-NEXT: get_dimension_size %arg0, dim = 0
// CHECK-NEXT: return
func.func @size_through_ops(%x: tensor<?x3xf32>) -> tensor<i32> {
  %0 = stablehlo.negate %x : tensor<?x3xf32>
  %1 = stablehlo.transpose %0, dims = [1, 0] : (tensor<?x3xf32>) -> tensor<3x?xf32>
  %2 = stablehlo.get_dimension_size %1, dim = 1 : (tensor<3x?xf32>) -> tensor<i32>
  return %2 : tensor<i32>
}

// -----

// CHECK-LABEL: @size_given(
// CHECK-NEXT: get_dimension_size %arg0, dim = 0
// CHECK-NEXT: return
func.func @size_given(%x: tensor<?x3xf32>, %y: tensor<f32>) -> tensor<i32> {
  %0 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x3xf32>) -> tensor<i32>
  %1 = stablehlo.constant dense<[2]> : tensor<1xi32>
  %2 = stablehlo.reshape %0 : (tensor<i32>) -> tensor<1xi32>
  %3 = stablehlo.concatenate %1, %2, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %4 = stablehlo.dynamic_broadcast_in_dim %y, %3, dims = [] : (tensor<f32>, tensor<2xi32>) -> tensor<2x?xf32>
  %5 = stablehlo.get_dimension_size %4, dim = 1 : (tensor<2x?xf32>) -> tensor<i32>
  return %5 : tensor<i32>
}

// -----

// CHECK-LABEL: @same_shape(
// CHECK-NEXT: return %arg0
func.func @same_shape(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %0 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x3xf32>) -> tensor<i32>
  %1 = stablehlo.reshape %0 : (tensor<i32>) -> tensor<1xi32>
  %2 = stablehlo.constant dense<[3]> : tensor<1xi32>
  %3 = stablehlo.concatenate %1, %2, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %4 = stablehlo.dynamic_broadcast_in_dim %x, %3, dims = [0, 1] : (tensor<?x3xf32>, tensor<2xi32>) -> tensor<?x3xf32>
  return %4 : tensor<?x3xf32>
}

// -----

// CHECK-LABEL: @shape_of_another(
// CHECK: dynamic_broadcast_in_dim
func.func @shape_of_another(%x: tensor<?x3xf32>, %y: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %0 = stablehlo.get_dimension_size %y, dim = 0 : (tensor<?x3xf32>) -> tensor<i32>
  %1 = stablehlo.reshape %0 : (tensor<i32>) -> tensor<1xi32>
  %2 = stablehlo.constant dense<[3]> : tensor<1xi32>
  %3 = stablehlo.concatenate %1, %2, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %4 = stablehlo.dynamic_broadcast_in_dim %x, %3, dims = [0, 1] : (tensor<?x3xf32>, tensor<2xi32>) -> tensor<?x3xf32>
  return %4 : tensor<?x3xf32>
}

// -----

// CHECK-LABEL: @reshaped_and_back(
// CHECK-NEXT: return %arg0
func.func @reshaped_and_back(%x: tensor<?x6xf32>) -> tensor<?x6xf32> {
  %0 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x6xf32>) -> tensor<i32>
  %1 = stablehlo.reshape %0 : (tensor<i32>) -> tensor<1xi32>
  %2 = stablehlo.constant dense<[2]> : tensor<1xi32>
  %3 = stablehlo.constant dense<[3]> : tensor<1xi32>
  %4 = stablehlo.concatenate %1, %2, %3, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
  %5 = stablehlo.dynamic_reshape %x, %4 : (tensor<?x6xf32>, tensor<3xi32>) -> tensor<?x2x3xf32>
  %6 = stablehlo.reshape %0 : (tensor<i32>) -> tensor<1xi32>
  %7 = stablehlo.constant dense<[6]> : tensor<1xi32>
  %8 = stablehlo.concatenate %6, %7, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %9 = stablehlo.dynamic_reshape %5, %8 : (tensor<?x2x3xf32>, tensor<2xi32>) -> tensor<?x6xf32>
  return %9 : tensor<?x6xf32>
}
