// RUN: hlo-opt %s --simplify='only=dynamic-broadcasts' | FileCheck %s

// CHECK-LABEL: @dynamic
// CHECK: stablehlo.add %arg0, %arg1
// CHECK-NEXT: stablehlo.dynamic_broadcast_in_dim
// CHECK-NEXT: return
func.func @dynamic(%x: tensor<3xf32>, %y: tensor<3xf32>) -> tensor<?x3xf32> {
  %shape = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %0 = stablehlo.dynamic_broadcast_in_dim %x, %shape, dims = [1] : (tensor<3xf32>, tensor<2xi32>) -> tensor<?x3xf32>
  %1 = stablehlo.dynamic_broadcast_in_dim %y, %shape, dims = [1] : (tensor<3xf32>, tensor<2xi32>) -> tensor<?x3xf32>
  %2 = stablehlo.add %0, %1 : tensor<?x3xf32>
  return %2 : tensor<?x3xf32>
}

// CHECK-LABEL: @dynamic_along_other_dimensions
// CHECK: stablehlo.add %0, %1
func.func @dynamic_along_other_dimensions(%x: tensor<3xf32>, %y: tensor<3xf32>) -> tensor<?x?xf32> {
  %shape = stablehlo.constant dense<3> : tensor<2xi32>
  %0 = stablehlo.dynamic_broadcast_in_dim %x, %shape, dims = [0] : (tensor<3xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %1 = stablehlo.dynamic_broadcast_in_dim %y, %shape, dims = [1] : (tensor<3xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %2 = stablehlo.add %0, %1 : tensor<?x?xf32>
  return %2 : tensor<?x?xf32>
}

// CHECK-LABEL: @unit_dimensions
// CHECK: stablehlo.dynamic_broadcast_in_dim %arg0, %{{.*}}, dims = [1] {known_nonexpanding_dimensions = array<i64: 0>}
func.func @unit_dimensions(%x: tensor<3xf32>) -> tensor<?x3xf32> {
  %shape = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %0 = stablehlo.reshape %x : (tensor<3xf32>) -> tensor<1x3xf32>
  %1 = stablehlo.dynamic_broadcast_in_dim %0, %shape, dims = [0, 1] {known_expanding_dimensions = array<i64: 0>, known_nonexpanding_dimensions = array<i64: 1>} : (tensor<1x3xf32>, tensor<2xi32>) -> tensor<?x3xf32>
  return %1 : tensor<?x3xf32>
}

// CHECK-LABEL: @transposed
// CHECK: stablehlo.dynamic_broadcast_in_dim %arg0, %{{.*}}, dims = [3, 1, 2]
func.func @transposed(%x: tensor<2x3x4xf32>) -> tensor<?x3x4x2xf32> {
  %shape = stablehlo.constant dense<[2, 3, 4, 2]> : tensor<4xi32>
  %0 = stablehlo.transpose %x, dims = [1, 2, 0] : (tensor<2x3x4xf32>) -> tensor<3x4x2xf32>
  %1 = stablehlo.dynamic_broadcast_in_dim %0, %shape, dims = [1, 2, 3] : (tensor<3x4x2xf32>, tensor<4xi32>) -> tensor<?x3x4x2xf32>
  return %1 : tensor<?x3x4x2xf32>
}

// CHECK-LABEL: @split_dimension
// CHECK: stablehlo.reshape
func.func @split_dimension(%x: tensor<6xf32>) -> tensor<?x2x3xf32> {
  %shape = stablehlo.constant dense<[2, 2, 3]> : tensor<3xi32>
  %0 = stablehlo.reshape %x : (tensor<6xf32>) -> tensor<2x3xf32>
  %1 = stablehlo.dynamic_broadcast_in_dim %0, %shape, dims = [1, 2] : (tensor<2x3xf32>, tensor<3xi32>) -> tensor<?x2x3xf32>
  return %1 : tensor<?x2x3xf32>
}

// CHECK-LABEL: @broadcast_twice(
// CHECK: dynamic_broadcast_in_dim %arg1, %{{.*}}, dims = [1]
func.func @broadcast_twice(%x: tensor<?x3xf32>, %y: tensor<3xf32>) -> tensor<?x3xf32> {
  %0 = stablehlo.broadcast_in_dim %y, dims = [1] : (tensor<3xf32>) -> tensor<1x3xf32>
  %1 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x3xf32>) -> tensor<i32>
  %2 = stablehlo.reshape %1 : (tensor<i32>) -> tensor<1xi32>
  %3 = stablehlo.constant dense<[3]> : tensor<1xi32>
  %4 = stablehlo.concatenate %2, %3, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %5 = stablehlo.dynamic_broadcast_in_dim %0, %4, dims = [0, 1] : (tensor<1x3xf32>, tensor<2xi32>) -> tensor<?x3xf32>
  return %5 : tensor<?x3xf32>
}

// CHECK-LABEL: @only_an_extent_that_is_known_to_stay_gets_a_hint
// CHECK: known_nonexpanding_dimensions = array<i64: 0>
// CHECK-NOT: known_nonexpanding_dimensions
// CHECK: return
func.func @only_an_extent_that_is_known_to_stay_gets_a_hint(%x: tensor<?xf32>, %y: tensor<?xf32>) -> (tensor<?x2xf32>, tensor<?x2xf32>) {
  %size = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %rows = stablehlo.reshape %size : (tensor<i32>) -> tensor<1xi32>
  %two = stablehlo.constant dense<2> : tensor<1xi32>
  %shape = stablehlo.concatenate %rows, %two, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %0 = stablehlo.dynamic_broadcast_in_dim %x, %shape, dims = [0] : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x2xf32>
  %1 = stablehlo.dynamic_broadcast_in_dim %y, %shape, dims = [0] : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x2xf32>
  return %0, %1 : tensor<?x2xf32>, tensor<?x2xf32>
}
