// RUN: hlo-opt %s --simplify='only=concatenation' | FileCheck %s

// CHECK-LABEL: @with_empty(
// CHECK-NEXT: return %arg0
func.func @with_empty(%x: tensor<3xf32>) -> tensor<3xf32> {
  %0 = stablehlo.slice %x [0:0] : (tensor<3xf32>) -> tensor<0xf32>
  %1 = stablehlo.concatenate %0, %x, dim = 0 : (tensor<0xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %1 : tensor<3xf32>
}

// CHECK-LABEL: @nested(
// CHECK-NEXT: concatenate %arg0, %arg1, %arg2
// CHECK-NEXT: return
func.func @nested(%x: tensor<2xf32>, %y: tensor<3xf32>, %z: tensor<4xf32>) -> tensor<9xf32> {
  %0 = stablehlo.concatenate %x, %y, dim = 0 : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32>
  %1 = stablehlo.concatenate %0, %z, dim = 0 : (tensor<5xf32>, tensor<4xf32>) -> tensor<9xf32>
  return %1 : tensor<9xf32>
}

// CHECK-LABEL: @nested_across(
// CHECK-NEXT: concatenate
// CHECK-NEXT: concatenate
func.func @nested_across(%x: tensor<2x2xf32>, %y: tensor<2x2xf32>, %z: tensor<4x1xf32>) -> tensor<4x3xf32> {
  %0 = stablehlo.concatenate %x, %y, dim = 0 : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<4x2xf32>
  %1 = stablehlo.concatenate %0, %z, dim = 1 : (tensor<4x2xf32>, tensor<4x1xf32>) -> tensor<4x3xf32>
  return %1 : tensor<4x3xf32>
}

// CHECK-LABEL: @adjacent_slices(
// CHECK-NEXT: return %arg0
func.func @adjacent_slices(%x: tensor<6xf32>) -> tensor<6xf32> {
  %0 = stablehlo.slice %x [0:2] : (tensor<6xf32>) -> tensor<2xf32>
  %1 = stablehlo.slice %x [2:5] : (tensor<6xf32>) -> tensor<3xf32>
  %2 = stablehlo.slice %x [5:6] : (tensor<6xf32>) -> tensor<1xf32>
  %3 = stablehlo.concatenate %0, %1, %2, dim = 0 : (tensor<2xf32>, tensor<3xf32>, tensor<1xf32>) -> tensor<6xf32>
  return %3 : tensor<6xf32>
}

// CHECK-LABEL: @evenly_spaced_slices(
// CHECK-NEXT: slice %arg0 [0:5:2]
// CHECK-NEXT: return
func.func @evenly_spaced_slices(%x: tensor<6xf32>) -> tensor<3xf32> {
  %0 = stablehlo.slice %x [0:1] : (tensor<6xf32>) -> tensor<1xf32>
  %1 = stablehlo.slice %x [2:3] : (tensor<6xf32>) -> tensor<1xf32>
  %2 = stablehlo.slice %x [4:5] : (tensor<6xf32>) -> tensor<1xf32>
  %3 = stablehlo.concatenate %0, %1, %2, dim = 0 : (tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<3xf32>
  return %3 : tensor<3xf32>
}

// CHECK-LABEL: @swapped_slices(
// CHECK-NEXT: slice
// CHECK-NEXT: slice
// CHECK-NEXT: concatenate
func.func @swapped_slices(%x: tensor<6xf32>) -> tensor<6xf32> {
  %0 = stablehlo.slice %x [3:6] : (tensor<6xf32>) -> tensor<3xf32>
  %1 = stablehlo.slice %x [0:3] : (tensor<6xf32>) -> tensor<3xf32>
  %2 = stablehlo.concatenate %0, %1, dim = 0 : (tensor<3xf32>, tensor<3xf32>) -> tensor<6xf32>
  return %2 : tensor<6xf32>
}

// CHECK-LABEL: @repeated_row(
// CHECK-NEXT: broadcast_in_dim %arg0
// CHECK-NEXT: return
func.func @repeated_row(%x: tensor<1x3xf32>) -> tensor<3x3xf32> {
  %0 = stablehlo.concatenate %x, %x, %x, dim = 0 : (tensor<1x3xf32>, tensor<1x3xf32>, tensor<1x3xf32>) -> tensor<3x3xf32>
  return %0 : tensor<3x3xf32>
}

// CHECK-LABEL: @repeated_rows(
// CHECK-NEXT: concatenate
func.func @repeated_rows(%x: tensor<2x3xf32>) -> tensor<4x3xf32> {
  %0 = stablehlo.concatenate %x, %x, dim = 0 : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  return %0 : tensor<4x3xf32>
}

// CHECK-LABEL: @one_source_broadcast(
// CHECK-NEXT: broadcast_in_dim %arg0
// CHECK-NEXT: return
func.func @one_source_broadcast(%x: tensor<3xf32>) -> tensor<6x3xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %1 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xf32>) -> tensor<4x3xf32>
  %2 = stablehlo.concatenate %0, %1, dim = 0 : (tensor<2x3xf32>, tensor<4x3xf32>) -> tensor<6x3xf32>
  return %2 : tensor<6x3xf32>
}

// CHECK-LABEL: @between_splats(
// CHECK-NEXT: constant
// CHECK-NEXT: pad %arg0, %cst, low = [2], high = [1]
// CHECK-NEXT: return
func.func @between_splats(%x: tensor<3xf32>) -> tensor<6xf32> {
  %0 = stablehlo.constant dense<1.0> : tensor<2xf32>
  %1 = stablehlo.constant dense<1.0> : tensor<1xf32>
  %2 = stablehlo.concatenate %0, %x, %1, dim = 0 : (tensor<2xf32>, tensor<3xf32>, tensor<1xf32>) -> tensor<6xf32>
  return %2 : tensor<6xf32>
}

// CHECK-LABEL: @between_zeros_of_both_signs(
// CHECK: concatenate
func.func @between_zeros_of_both_signs(%x: tensor<3xf32>) -> tensor<6xf32> {
  %0 = stablehlo.constant dense<0.0> : tensor<2xf32>
  %1 = stablehlo.constant dense<-0.0> : tensor<1xf32>
  %2 = stablehlo.concatenate %0, %x, %1, dim = 0 : (tensor<2xf32>, tensor<3xf32>, tensor<1xf32>) -> tensor<6xf32>
  return %2 : tensor<6xf32>
}

// CHECK-LABEL: @stacked_rows(
// CHECK-NEXT: concatenate %arg0, %arg1
// CHECK-NEXT: reshape
// CHECK-NEXT: return
func.func @stacked_rows(%x: tensor<3xf32>, %y: tensor<3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.reshape %x : (tensor<3xf32>) -> tensor<1x3xf32>
  %1 = stablehlo.reshape %y : (tensor<3xf32>) -> tensor<1x3xf32>
  %2 = stablehlo.concatenate %0, %1, dim = 0 : (tensor<1x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  return %2 : tensor<2x3xf32>
}

// CHECK-LABEL: @stacked_columns(
// CHECK-NEXT: reshape
// CHECK-NEXT: reshape
// CHECK-NEXT: concatenate
func.func @stacked_columns(%x: tensor<3xf32>, %y: tensor<3xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.reshape %x : (tensor<3xf32>) -> tensor<3x1xf32>
  %1 = stablehlo.reshape %y : (tensor<3xf32>) -> tensor<3x1xf32>
  %2 = stablehlo.concatenate %0, %1, dim = 1 : (tensor<3x1xf32>, tensor<3x1xf32>) -> tensor<3x2xf32>
  return %2 : tensor<3x2xf32>
}

// CHECK-LABEL: @of_broadcasts(
// CHECK-NEXT: concatenate %arg0, %arg1
// CHECK-NEXT: broadcast_in_dim
// CHECK-NEXT: return
func.func @of_broadcasts(%x: tensor<2xf32>, %y: tensor<3xf32>) -> tensor<4x5xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<2xf32>) -> tensor<4x2xf32>
  %1 = stablehlo.broadcast_in_dim %y, dims = [1] : (tensor<3xf32>) -> tensor<4x3xf32>
  %2 = stablehlo.concatenate %0, %1, dim = 1 : (tensor<4x2xf32>, tensor<4x3xf32>) -> tensor<4x5xf32>
  return %2 : tensor<4x5xf32>
}

// CHECK-LABEL: @of_broadcasts_across(
// CHECK-NEXT: broadcast_in_dim
// CHECK-NEXT: broadcast_in_dim
// CHECK-NEXT: concatenate
func.func @of_broadcasts_across(%x: tensor<3xf32>, %y: tensor<3xf32>) -> tensor<4x3xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %1 = stablehlo.broadcast_in_dim %y, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %2 = stablehlo.concatenate %0, %1, dim = 0 : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  return %2 : tensor<4x3xf32>
}

// CHECK-LABEL: @of_one_op(
// CHECK-NEXT: concatenate %arg0, %arg1
// CHECK-NEXT: negate
// CHECK-NEXT: return
func.func @of_one_op(%x: tensor<2xf32>, %y: tensor<3xf32>) -> tensor<5xf32> {
  %0 = stablehlo.negate %x : tensor<2xf32>
  %1 = stablehlo.negate %y : tensor<3xf32>
  %2 = stablehlo.concatenate %0, %1, dim = 0 : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32>
  return %2 : tensor<5xf32>
}

// CHECK-LABEL: @of_one_op_with_another_user(
// CHECK-NEXT: negate
// CHECK-NEXT: negate
// CHECK-NEXT: concatenate
func.func @of_one_op_with_another_user(%x: tensor<2xf32>, %y: tensor<3xf32>) -> (tensor<2xf32>, tensor<5xf32>) {
  %0 = stablehlo.negate %x : tensor<2xf32>
  %1 = stablehlo.negate %y : tensor<3xf32>
  %2 = stablehlo.concatenate %0, %1, dim = 0 : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32>
  return %0, %2 : tensor<2xf32>, tensor<5xf32>
}
