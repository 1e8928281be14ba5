// RUN: hlo-opt %s --simplify='only=slices' | FileCheck %s

// CHECK-LABEL: @whole(
// CHECK-NEXT: return %arg0
func.func @whole(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.slice %x [0:4] : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @of_slice(
// CHECK-NEXT: slice %arg0 [5:12:6]
// CHECK-NEXT: return
func.func @of_slice(%x: tensor<20xf32>) -> tensor<2xf32> {
  %0 = stablehlo.slice %x [1:19:2] : (tensor<20xf32>) -> tensor<9xf32>
  %1 = stablehlo.slice %0 [2:8:3] : (tensor<9xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: @of_one_piece(
// CHECK-NEXT: slice %arg1 [1:3]
// CHECK-NEXT: return
func.func @of_one_piece(%x: tensor<3xf32>, %y: tensor<4xf32>) -> tensor<2xf32> {
  %0 = stablehlo.concatenate %x, %y, dim = 0 : (tensor<3xf32>, tensor<4xf32>) -> tensor<7xf32>
  %1 = stablehlo.slice %0 [4:6] : (tensor<7xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: @of_two_pieces(
// CHECK-NEXT: concatenate %arg1, %arg2,
// CHECK-NEXT: return
func.func @of_two_pieces(%x: tensor<3xf32>, %y: tensor<4xf32>, %z: tensor<2xf32>) -> tensor<6xf32> {
  %0 = stablehlo.concatenate %x, %y, %z, dim = 0 : (tensor<3xf32>, tensor<4xf32>, tensor<2xf32>) -> tensor<9xf32>
  %1 = stablehlo.slice %0 [3:9] : (tensor<9xf32>) -> tensor<6xf32>
  return %1 : tensor<6xf32>
}

// CHECK-LABEL: @of_parts_of_two_pieces(
// CHECK-NEXT: concatenate
// CHECK-NEXT: slice %0 [1:5]
func.func @of_parts_of_two_pieces(%x: tensor<3xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.concatenate %x, %y, dim = 0 : (tensor<3xf32>, tensor<4xf32>) -> tensor<7xf32>
  %1 = stablehlo.slice %0 [1:5] : (tensor<7xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: @undoing_a_pad(
// CHECK-NEXT: return %arg0
func.func @undoing_a_pad(%x: tensor<3xf32>, %y: tensor<f32>) -> tensor<3xf32> {
  %0 = stablehlo.pad %x, %y, low = [2], high = [1], interior = [1] : (tensor<3xf32>, tensor<f32>) -> tensor<8xf32>
  %1 = stablehlo.slice %0 [2:7:2] : (tensor<8xf32>) -> tensor<3xf32>
  return %1 : tensor<3xf32>
}

// CHECK-LABEL: @of_padding(
// CHECK-NEXT: broadcast_in_dim %arg1
// CHECK-NEXT: return
func.func @of_padding(%x: tensor<3xf32>, %y: tensor<f32>) -> tensor<3xf32> {
  %0 = stablehlo.pad %x, %y, low = [2], high = [1], interior = [1] : (tensor<3xf32>, tensor<f32>) -> tensor<8xf32>
  %1 = stablehlo.slice %0 [1:7:2] : (tensor<8xf32>) -> tensor<3xf32>
  return %1 : tensor<3xf32>
}

// CHECK-LABEL: @of_both(
// CHECK-NEXT: slice %arg0 [1:2]
// CHECK-NEXT: pad %0, %arg1, low = [1], high = [1]
// CHECK-NEXT: return
func.func @of_both(%x: tensor<4xf32>, %y: tensor<f32>) -> tensor<3xf32> {
  %0 = stablehlo.pad %x, %y, low = [1], high = [1], interior = [1] : (tensor<4xf32>, tensor<f32>) -> tensor<9xf32>
  %1 = stablehlo.slice %0 [0:7:3] : (tensor<9xf32>) -> tensor<3xf32>
  return %1 : tensor<3xf32>
}

// CHECK-LABEL: @of_broadcast(
// CHECK-NEXT: slice %arg0 [1:3]
// CHECK-NEXT: broadcast_in_dim
// CHECK-NEXT: return
func.func @of_broadcast(%x: tensor<4xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<4xf32>) -> tensor<3x4xf32>
  %1 = stablehlo.slice %0 [0:2, 1:3] : (tensor<3x4xf32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// CHECK-LABEL: @of_transpose(
// CHECK-NEXT: slice %arg0 [0:2, 1:3]
// CHECK-NEXT: transpose
// CHECK-NEXT: return
func.func @of_transpose(%x: tensor<3x4xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<3x4xf32>) -> tensor<4x3xf32>
  %1 = stablehlo.slice %0 [1:3, 0:2] : (tensor<4x3xf32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// CHECK-LABEL: @of_shared_transpose(
// CHECK-NEXT: transpose
// CHECK-NEXT: slice %0
func.func @of_shared_transpose(%x: tensor<3x4xf32>) -> (tensor<4x3xf32>, tensor<2x2xf32>) {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<3x4xf32>) -> tensor<4x3xf32>
  %1 = stablehlo.slice %0 [1:3, 0:2] : (tensor<4x3xf32>) -> tensor<2x2xf32>
  return %0, %1 : tensor<4x3xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: @reshaped_of_shared_transpose(
// CHECK-NEXT: transpose
// CHECK-NEXT: slice %arg0 [0:3, 1:2]
// CHECK-NEXT: reshape
func.func @reshaped_of_shared_transpose(%x: tensor<3x4xf32>) -> (tensor<4x3xf32>, tensor<3xf32>) {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<3x4xf32>) -> tensor<4x3xf32>
  %1 = stablehlo.slice %0 [1:2, 0:3] : (tensor<4x3xf32>) -> tensor<1x3xf32>
  %2 = stablehlo.reshape %1 : (tensor<1x3xf32>) -> tensor<3xf32>
  return %0, %2 : tensor<4x3xf32>, tensor<3xf32>
}

// CHECK-LABEL: @of_reshape(
// CHECK-NEXT: slice %arg0 [1:11:3]
// CHECK-NEXT: reshape
// CHECK-NEXT: return
func.func @of_reshape(%x: tensor<12xf32>) -> tensor<4x1xf32> {
  %0 = stablehlo.reshape %x : (tensor<12xf32>) -> tensor<4x3xf32>
  %1 = stablehlo.slice %0 [0:4, 1:2] : (tensor<4x3xf32>) -> tensor<4x1xf32>
  return %1 : tensor<4x1xf32>
}

// CHECK-LABEL: @of_reshape_unevenly(
// CHECK-NEXT: reshape
// CHECK-NEXT: slice %0
func.func @of_reshape_unevenly(%x: tensor<12xf32>) -> tensor<4x2xf32> {
  %0 = stablehlo.reshape %x : (tensor<12xf32>) -> tensor<4x3xf32>
  %1 = stablehlo.slice %0 [0:4, 0:2] : (tensor<4x3xf32>) -> tensor<4x2xf32>
  return %1 : tensor<4x2xf32>
}

// CHECK-LABEL: @of_reverse(
// CHECK-NEXT: slice %arg0 [4:7]
// CHECK-NEXT: reverse
// CHECK-NEXT: return
func.func @of_reverse(%x: tensor<8xf32>) -> tensor<3xf32> {
  %0 = stablehlo.reverse %x, dims = [0] : tensor<8xf32>
  %1 = stablehlo.slice %0 [1:4] : (tensor<8xf32>) -> tensor<3xf32>
  return %1 : tensor<3xf32>
}

// IREE does not compile the reverse of a strided slice.
// CHECK-LABEL: @strided_of_reverse(
// CHECK-NEXT: reverse
// CHECK-NEXT: slice
func.func @strided_of_reverse(%x: tensor<8xf32>) -> tensor<3xf32> {
  %0 = stablehlo.reverse %x, dims = [0] : tensor<8xf32>
  %1 = stablehlo.slice %0 [1:6:2] : (tensor<8xf32>) -> tensor<3xf32>
  return %1 : tensor<3xf32>
}

// CHECK-LABEL: @of_iota(
// CHECK-NEXT: iota dim = 0 : tensor<3x2xi32>
// CHECK-NEXT: return
func.func @of_iota() -> tensor<3x2xi32> {
  %0 = stablehlo.iota dim = 0 : tensor<4x5xi32>
  %1 = stablehlo.slice %0 [0:3, 2:4] : (tensor<4x5xi32>) -> tensor<3x2xi32>
  return %1 : tensor<3x2xi32>
}

// CHECK-LABEL: @of_iota_with_offset(
// CHECK-NEXT: iota
// CHECK-NEXT: slice
func.func @of_iota_with_offset() -> tensor<2xi32> {
  %0 = stablehlo.iota dim = 0 : tensor<4xi32>
  %1 = stablehlo.slice %0 [1:3] : (tensor<4xi32>) -> tensor<2xi32>
  return %1 : tensor<2xi32>
}

// CHECK-LABEL: @of_update(
// CHECK: slice %arg0 [0:2]
// CHECK-NEXT: slice %0 [4:6]
// CHECK-NEXT: return %arg1
func.func @of_update(%x: tensor<8xf32>, %y: tensor<3xf32>) -> (tensor<3xf32>, tensor<2xf32>, tensor<2xf32>) {
  %0 = stablehlo.constant dense<7> : tensor<i32>
  %1 = stablehlo.dynamic_update_slice %x, %y, %0 : (tensor<8xf32>, tensor<3xf32>, tensor<i32>) -> tensor<8xf32>
  %2 = stablehlo.slice %1 [5:8] : (tensor<8xf32>) -> tensor<3xf32>
  %3 = stablehlo.slice %1 [0:2] : (tensor<8xf32>) -> tensor<2xf32>
  %4 = stablehlo.slice %1 [4:6] : (tensor<8xf32>) -> tensor<2xf32>
  return %2, %3, %4 : tensor<3xf32>, tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @of_too_many_updates(
// CHECK: slice %{{[0-9]+}} [0:2]
func.func @of_too_many_updates(%v0: tensor<40xf32>, %u: tensor<1xf32>) -> tensor<2xf32> {
  %i0 = stablehlo.constant dense<4> : tensor<i32>
  %v1 = stablehlo.dynamic_update_slice %v0, %u, %i0 : (tensor<40xf32>, tensor<1xf32>, tensor<i32>) -> tensor<40xf32>
  %i1 = stablehlo.constant dense<6> : tensor<i32>
  %v2 = stablehlo.dynamic_update_slice %v1, %u, %i1 : (tensor<40xf32>, tensor<1xf32>, tensor<i32>) -> tensor<40xf32>
  %i2 = stablehlo.constant dense<8> : tensor<i32>
  %v3 = stablehlo.dynamic_update_slice %v2, %u, %i2 : (tensor<40xf32>, tensor<1xf32>, tensor<i32>) -> tensor<40xf32>
  %i3 = stablehlo.constant dense<10> : tensor<i32>
  %v4 = stablehlo.dynamic_update_slice %v3, %u, %i3 : (tensor<40xf32>, tensor<1xf32>, tensor<i32>) -> tensor<40xf32>
  %i4 = stablehlo.constant dense<12> : tensor<i32>
  %v5 = stablehlo.dynamic_update_slice %v4, %u, %i4 : (tensor<40xf32>, tensor<1xf32>, tensor<i32>) -> tensor<40xf32>
  %i5 = stablehlo.constant dense<14> : tensor<i32>
  %v6 = stablehlo.dynamic_update_slice %v5, %u, %i5 : (tensor<40xf32>, tensor<1xf32>, tensor<i32>) -> tensor<40xf32>
  %i6 = stablehlo.constant dense<16> : tensor<i32>
  %v7 = stablehlo.dynamic_update_slice %v6, %u, %i6 : (tensor<40xf32>, tensor<1xf32>, tensor<i32>) -> tensor<40xf32>
  %i7 = stablehlo.constant dense<18> : tensor<i32>
  %v8 = stablehlo.dynamic_update_slice %v7, %u, %i7 : (tensor<40xf32>, tensor<1xf32>, tensor<i32>) -> tensor<40xf32>
  %i8 = stablehlo.constant dense<20> : tensor<i32>
  %v9 = stablehlo.dynamic_update_slice %v8, %u, %i8 : (tensor<40xf32>, tensor<1xf32>, tensor<i32>) -> tensor<40xf32>
  %i9 = stablehlo.constant dense<22> : tensor<i32>
  %v10 = stablehlo.dynamic_update_slice %v9, %u, %i9 : (tensor<40xf32>, tensor<1xf32>, tensor<i32>) -> tensor<40xf32>
  %i10 = stablehlo.constant dense<24> : tensor<i32>
  %v11 = stablehlo.dynamic_update_slice %v10, %u, %i10 : (tensor<40xf32>, tensor<1xf32>, tensor<i32>) -> tensor<40xf32>
  %i11 = stablehlo.constant dense<26> : tensor<i32>
  %v12 = stablehlo.dynamic_update_slice %v11, %u, %i11 : (tensor<40xf32>, tensor<1xf32>, tensor<i32>) -> tensor<40xf32>
  %i12 = stablehlo.constant dense<28> : tensor<i32>
  %v13 = stablehlo.dynamic_update_slice %v12, %u, %i12 : (tensor<40xf32>, tensor<1xf32>, tensor<i32>) -> tensor<40xf32>
  %i13 = stablehlo.constant dense<30> : tensor<i32>
  %v14 = stablehlo.dynamic_update_slice %v13, %u, %i13 : (tensor<40xf32>, tensor<1xf32>, tensor<i32>) -> tensor<40xf32>
  %i14 = stablehlo.constant dense<32> : tensor<i32>
  %v15 = stablehlo.dynamic_update_slice %v14, %u, %i14 : (tensor<40xf32>, tensor<1xf32>, tensor<i32>) -> tensor<40xf32>
  %i15 = stablehlo.constant dense<34> : tensor<i32>
  %v16 = stablehlo.dynamic_update_slice %v15, %u, %i15 : (tensor<40xf32>, tensor<1xf32>, tensor<i32>) -> tensor<40xf32>
  %0 = stablehlo.slice %v16 [0:2] : (tensor<40xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @of_gather(
// CHECK-NEXT: slice %arg0 [1:5:3, 0:2]
// CHECK-NEXT: return
func.func @of_gather(%x: tensor<9x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.constant dense<[[7], [1], [4], [0]]> : tensor<4x1xi32>
  %1 = "stablehlo.gather"(%x, %0) {
    dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 2>
  } : (tensor<9x2xf32>, tensor<4x1xi32>) -> tensor<4x2xf32>
  %2 = stablehlo.slice %1 [1:3, 0:2] : (tensor<4x2xf32>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}

// CHECK-LABEL: @of_elementwise(
// CHECK-NEXT: slice %arg0 [0:3]
// CHECK-NEXT: constant
// CHECK-NEXT: multiply
// CHECK-NEXT: return
func.func @of_elementwise(%x: tensor<8xf32>) -> tensor<3xf32> {
  %0 = stablehlo.constant dense<2.0> : tensor<8xf32>
  %1 = stablehlo.multiply %x, %0 : tensor<8xf32>
  %2 = stablehlo.slice %1 [0:3] : (tensor<8xf32>) -> tensor<3xf32>
  return %2 : tensor<3xf32>
}

// CHECK-LABEL: @of_elementwise_on_two(
// CHECK-NEXT: add
// CHECK-NEXT: slice
func.func @of_elementwise_on_two(%x: tensor<8xf32>, %y: tensor<8xf32>) -> tensor<3xf32> {
  %0 = stablehlo.add %x, %y : tensor<8xf32>
  %1 = stablehlo.slice %0 [0:3] : (tensor<8xf32>) -> tensor<3xf32>
  return %1 : tensor<3xf32>
}

// CHECK-LABEL: @of_shared_elementwise(
// CHECK-NEXT: negate
// CHECK-NEXT: slice %0
func.func @of_shared_elementwise(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<3xf32>) {
  %0 = stablehlo.negate %x : tensor<8xf32>
  %1 = stablehlo.slice %0 [0:3] : (tensor<8xf32>) -> tensor<3xf32>
  return %0, %1 : tensor<8xf32>, tensor<3xf32>
}

// CHECK-LABEL: @of_a_whole_layer(
// CHECK: slice %arg0 [7:8, 0:4]
// CHECK-NEXT: dot_general
// CHECK: tensor<1x4xf32>
// CHECK: subtract {{.*}} tensor<1x4xf32>
// CHECK-NEXT: return
func.func @of_a_whole_layer(%x: tensor<8x4xf32>, %y: tensor<4x4xf32>) -> tensor<1x4xf32> {
  %0 = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : (tensor<8x4xf32>, tensor<4x4xf32>) -> tensor<8x4xf32>
  %1 = stablehlo.constant dense<0.0> : tensor<f32>
  %2 = stablehlo.reduce(%0 init: %1) applies stablehlo.add across dimensions = [1] : (tensor<8x4xf32>, tensor<f32>) -> tensor<8xf32>
  %3 = stablehlo.broadcast_in_dim %2, dims = [0] : (tensor<8xf32>) -> tensor<8x4xf32>
  %4 = stablehlo.subtract %0, %3 : tensor<8x4xf32>
  %5 = stablehlo.slice %4 [7:8, 0:4] : (tensor<8x4xf32>) -> tensor<1x4xf32>
  return %5 : tensor<1x4xf32>
}

// CHECK-LABEL: @of_a_layer_with_another_user(
// CHECK-NEXT: dot_general %arg0
// CHECK-NEXT: slice %0
// CHECK-NEXT: multiply
func.func @of_a_layer_with_another_user(%x: tensor<8x4xf32>, %y: tensor<4x4xf32>) -> (tensor<8x4xf32>, tensor<1x4xf32>) {
  %0 = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : (tensor<8x4xf32>, tensor<4x4xf32>) -> tensor<8x4xf32>
  %1 = stablehlo.multiply %0, %0 : tensor<8x4xf32>
  %2 = stablehlo.slice %1 [7:8, 0:4] : (tensor<8x4xf32>) -> tensor<1x4xf32>
  return %0, %2 : tensor<8x4xf32>, tensor<1x4xf32>
}

// CHECK-LABEL: @of_elementwise_on_two_large(
// CHECK-NEXT: slice
// CHECK-NEXT: slice
// CHECK-NEXT: add
// CHECK-NEXT: return
func.func @of_elementwise_on_two_large(%x: tensor<8192xf32>, %y: tensor<8192xf32>) -> tensor<3xf32> {
  %0 = stablehlo.add %x, %y : tensor<8192xf32>
  %1 = stablehlo.slice %0 [0:3] : (tensor<8192xf32>) -> tensor<3xf32>
  return %1 : tensor<3xf32>
}
