// RUN: hlo-opt %s --simplify='only=scatter' | FileCheck %s

// CHECK-LABEL: @no_updates(
// CHECK-NEXT: return %arg0
func.func @no_updates(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.constant dense<> : tensor<0x1xi32>
  %1 = stablehlo.slice %x [0:0] : (tensor<4xf32>) -> tensor<0xf32>
  %2 = "stablehlo.scatter"(%x, %0, %1) ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    stablehlo.return %new : tensor<f32>
  }) {
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>
  } : (tensor<4xf32>, tensor<0x1xi32>, tensor<0xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// CHECK-LABEL: @into_splat(
// CHECK-NEXT: constant
// CHECK-NEXT: pad %arg0, %cst, low = [1], high = [2], interior = [1]
// CHECK-NEXT: return
func.func @into_splat(%x: tensor<3xf32>) -> tensor<8xf32> {
  %0 = stablehlo.constant dense<0.0> : tensor<8xf32>
  %1 = stablehlo.constant dense<[[1], [3], [5]]> : tensor<3x1xi32>
  %2 = "stablehlo.scatter"(%0, %1, %x) ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    stablehlo.return %new : tensor<f32>
  }) {
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>
  } : (tensor<8xf32>, tensor<3x1xi32>, tensor<3xf32>) -> tensor<8xf32>
  return %2 : tensor<8xf32>
}

// A reversal and an addition would write twice as much.
// CHECK-LABEL: @added_everywhere_backwards(
// CHECK-NEXT: constant
// CHECK-NEXT: scatter
func.func @added_everywhere_backwards(%x: tensor<3xf32>, %y: tensor<3xf32>) -> tensor<3xf32> {
  %0 = stablehlo.constant dense<[[2], [1], [0]]> : tensor<3x1xi32>
  %1 = "stablehlo.scatter"(%x, %0, %y) ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    %sum = stablehlo.add %old, %new : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>
  } : (tensor<3xf32>, tensor<3x1xi32>, tensor<3xf32>) -> tensor<3xf32>
  return %1 : tensor<3xf32>
}

// CHECK-LABEL: @added_everywhere(
// CHECK-NEXT: add %arg0, %arg1
// CHECK-NEXT: return
func.func @added_everywhere(%x: tensor<3xf32>, %y: tensor<3xf32>) -> tensor<3xf32> {
  %0 = stablehlo.iota dim = 0 : tensor<3x1xi32>
  %1 = "stablehlo.scatter"(%x, %0, %y) ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    %sum = stablehlo.add %old, %new : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>
  } : (tensor<3xf32>, tensor<3x1xi32>, tensor<3xf32>) -> tensor<3xf32>
  return %1 : tensor<3xf32>
}

// CHECK-LABEL: @into_the_middle(
// CHECK-NEXT: constant dense<2>
// CHECK-NEXT: dynamic_update_slice %arg0, %arg1
// CHECK-NEXT: return
func.func @into_the_middle(%x: tensor<6xf32>, %y: tensor<2xf32>) -> tensor<6xf32> {
  %0 = stablehlo.constant dense<[[2], [3]]> : tensor<2x1xi32>
  %1 = "stablehlo.scatter"(%x, %0, %y) ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    stablehlo.return %new : tensor<f32>
  }) {
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>
  } : (tensor<6xf32>, tensor<2x1xi32>, tensor<2xf32>) -> tensor<6xf32>
  return %1 : tensor<6xf32>
}

// CHECK-LABEL: @out_of_bounds(
// CHECK-NEXT: constant
// CHECK-NEXT: scatter
func.func @out_of_bounds(%x: tensor<4xf32>, %y: tensor<2xf32>) -> tensor<4xf32> {
  %0 = stablehlo.constant dense<[[3], [4]]> : tensor<2x1xi32>
  %1 = "stablehlo.scatter"(%x, %0, %y) ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    stablehlo.return %new : tensor<f32>
  }) {
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>
  } : (tensor<4xf32>, tensor<2x1xi32>, tensor<2xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: @overlapping(
// CHECK: scatter
func.func @overlapping(%x: tensor<4xf32>, %y: tensor<2xf32>) -> tensor<4xf32> {
  %0 = stablehlo.constant dense<[[1], [1]]> : tensor<2x1xi32>
  %1 = stablehlo.constant dense<1.0> : tensor<2xf32>
  %2 = "stablehlo.scatter"(%x, %0, %1) ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    %sum = stablehlo.add %old, %new : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>
  } : (tensor<4xf32>, tensor<2x1xi32>, tensor<2xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

// CHECK-LABEL: @one_index_in_bounds(
// CHECK: dynamic_update_slice %arg0, %arg1
// CHECK-NEXT: return
func.func @one_index_in_bounds(%x: tensor<6xf32>, %y: tensor<1xf32>, %z: tensor<i32>) -> tensor<6xf32> {
  %0 = stablehlo.constant dense<0> : tensor<i32>
  %1 = stablehlo.constant dense<5> : tensor<i32>
  %2 = stablehlo.clamp %0, %z, %1 : tensor<i32>
  %3 = stablehlo.reshape %2 : (tensor<i32>) -> tensor<1x1xi32>
  %4 = "stablehlo.scatter"(%x, %3, %y) ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    stablehlo.return %new : tensor<f32>
  }) {
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>
  } : (tensor<6xf32>, tensor<1x1xi32>, tensor<1xf32>) -> tensor<6xf32>
  return %4 : tensor<6xf32>
}

// CHECK-LABEL: @one_index_anywhere(
// CHECK-NEXT: scatter"(%arg0, %arg2, %arg1)
func.func @one_index_anywhere(%x: tensor<6xf32>, %y: tensor<1xf32>, %z: tensor<1xi32>) -> tensor<6xf32> {
  %0 = stablehlo.reshape %z : (tensor<1xi32>) -> tensor<1x1xi32>
  %1 = "stablehlo.scatter"(%x, %0, %y) ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    stablehlo.return %new : tensor<f32>
  }) {
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>
  } : (tensor<6xf32>, tensor<1x1xi32>, tensor<1xf32>) -> tensor<6xf32>
  return %1 : tensor<6xf32>
}

// A rule may make a scatter of the general form only in a program that has one.
// CHECK-LABEL: @general(
// CHECK-NEXT: scatter"(%arg0, %arg2, %arg1)
func.func @general(%x: tensor<6xf32>, %y: tensor<2xf32>, %z: tensor<2xi32>) -> tensor<6xf32> {
  %0 = "stablehlo.scatter"(%x, %z, %y) ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    %sum = stablehlo.maximum %old, %new : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>
  } : (tensor<6xf32>, tensor<2xi32>, tensor<2xf32>) -> tensor<6xf32>
  return %0 : tensor<6xf32>
}
