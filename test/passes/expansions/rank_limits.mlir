// RUN: hlo-opt %s --pipeline='expand{target=%S/Inputs/rank.toml}' | FileCheck %s

// CHECK-LABEL: @reshapes_in_between_go
// CHECK-NEXT: stablehlo.iota dim = 1 : tensor<2x3x4xf32>
// CHECK-NEXT: stablehlo.reshape %0 {{.*}} -> tensor<6x2x2xf32>
// CHECK-NEXT: stablehlo.reshape %arg0 {{.*}} -> tensor<6x2x2xf32>
// CHECK-NEXT: stablehlo.add {{.*}} : tensor<6x2x2xf32>
// CHECK-NEXT: stablehlo.reshape {{.*}} -> tensor<24xf32>
func.func @reshapes_in_between_go(%x: tensor<24xf32>) -> tensor<24xf32> {
  %0 = stablehlo.reshape %x : (tensor<24xf32>) -> tensor<2x3x2x2xf32>
  %1 = stablehlo.iota dim = 1 : tensor<2x3x2x2xf32>
  %2 = stablehlo.add %1, %0 : tensor<2x3x2x2xf32>
  %3 = stablehlo.reshape %2 : (tensor<2x3x2x2xf32>) -> tensor<24xf32>
  return %3 : tensor<24xf32>
}

// CHECK-LABEL: @views_take_steps
// CHECK-COUNT-2: stablehlo.transpose {{.*}}dims = [{{., ., .}}]
// CHECK-COUNT-2: stablehlo.broadcast_in_dim {{.*}}dims = [0, 2]
func.func @views_take_steps(%x: tensor<2x3x4x2xf32>, %y: tensor<2x3xf32>) -> (tensor<2x4x3x2xf32>, tensor<3x2x2x4xf32>) {
  %0 = stablehlo.transpose %x, dims = [3, 2, 1, 0] : (tensor<2x3x4x2xf32>) -> tensor<2x4x3x2xf32>
  %1 = stablehlo.broadcast_in_dim %y, dims = [2, 0] : (tensor<2x3xf32>) -> tensor<3x2x2x4xf32>
  return %0, %1 : tensor<2x4x3x2xf32>, tensor<3x2x2x4xf32>
}

// CHECK-LABEL: @reductions
// CHECK: stablehlo.reduce({{.*}} dimensions = [1] : (tensor<8x6xf32>
// CHECK: window_dimensions = array<i64: 1, 2, 1>
func.func @reductions(%x: tensor<2x3x4x2xf32>, %z: tensor<f32>) -> (tensor<2x4xf32>, tensor<2x3x3x2xf32>) {
  %c = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.reduce(%x init: %c) applies stablehlo.add across dimensions = [1, 3] : (tensor<2x3x4x2xf32>, tensor<f32>) -> tensor<2x4xf32>
  %1 = "stablehlo.reduce_window"(%x, %c) <{window_dimensions = array<i64: 1, 1, 2, 1>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %s = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %s : tensor<f32>
  }) : (tensor<2x3x4x2xf32>, tensor<f32>) -> tensor<2x3x3x2xf32>
  return %0, %1 : tensor<2x4xf32>, tensor<2x3x3x2xf32>
}

// CHECK-LABEL: @one_axis_after_another
// CHECK: stablehlo.slice {{.*}} [0:2, 1:3, 0:8]
// CHECK: stablehlo.slice {{.*}} [0:4, 0:4:2, 0:2]
// CHECK: stablehlo.pad {{.*}} low = [0, 1], high = [0, 0], interior = [0, 1]
// CHECK: stablehlo.reverse {{.*}} dims = [0] : tensor<2x16xf32>
// CHECK: stablehlo.concatenate {{.*}} dim = 1 : (tensor<4x2x4xf32>
// CHECK: stablehlo.dynamic_slice {{.*}} sizes = [4, 1, 4]
// CHECK: stablehlo.dynamic_update_slice {{.*}} -> tensor<4x4x4xf32>
func.func @one_axis_after_another(%x: tensor<2x3x4x2xf32>, %z: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>) -> tensor<2x2x4x4xf32> {
  %0 = stablehlo.slice %x [0:2, 1:3, 0:4:2, 0:2] : (tensor<2x3x4x2xf32>) -> tensor<2x2x2x2xf32>
  %1 = stablehlo.pad %0, %z, low = [0, 0, 0, 1], high = [0, 0, 0, 0], interior = [0, 0, 0, 1] : (tensor<2x2x2x2xf32>, tensor<f32>) -> tensor<2x2x2x4xf32>
  %2 = stablehlo.reverse %1, dims = [0] : tensor<2x2x2x4xf32>
  %3 = stablehlo.concatenate %1, %2, dim = 2 : (tensor<2x2x2x4xf32>, tensor<2x2x2x4xf32>) -> tensor<2x2x4x4xf32>
  %4 = stablehlo.dynamic_slice %3, %j, %j, %i, %j, sizes = [2, 2, 1, 4] : (tensor<2x2x4x4xf32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<2x2x1x4xf32>
  %5 = stablehlo.dynamic_update_slice %3, %4, %i, %i, %j, %i : (tensor<2x2x4x4xf32>, tensor<2x2x1x4xf32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<2x2x4x4xf32>
  return %5 : tensor<2x2x4x4xf32>
}

// CHECK-LABEL: @gathered_rows
// CHECK: stablehlo.gather{{.*}} -> tensor<1x4x6xf32>
// CHECK: stablehlo.optimization_barrier {{.*}} : tensor<4x2x3xf32>
func.func @gathered_rows(%x: tensor<5x2x3xf32>, %i: tensor<2x2xi32>) -> tensor<2x2x2x3xf32> {
  %0 = "stablehlo.gather"(%x, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [2, 3], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 2>, slice_sizes = array<i64: 1, 2, 3>}> : (tensor<5x2x3xf32>, tensor<2x2xi32>) -> tensor<2x2x2x3xf32>
  %1 = stablehlo.optimization_barrier %0 : tensor<2x2x2x3xf32>
  return %1 : tensor<2x2x2x3xf32>
}

// CHECK-LABEL: @these_stay
// CHECK-NEXT: stablehlo.transpose %arg0, dims = [2, 1, 0]
// CHECK-NEXT: stablehlo.dynamic_update_slice %arg1, %arg2
// CHECK-NEXT: stablehlo.bitcast_convert %arg0
func.func @these_stay(%x: tensor<2x3x4xi32>, %y: tensor<2x2x2x2xf32>, %u: tensor<1x1x1x1xf32>, %i: tensor<i32>) -> (tensor<4x3x2xi32>, tensor<2x2x2x2xf32>, tensor<2x3x4x4xi8>) {
  %0 = stablehlo.transpose %x, dims = [2, 1, 0] : (tensor<2x3x4xi32>) -> tensor<4x3x2xi32>
  %1 = stablehlo.dynamic_update_slice %y, %u, %i, %i, %i, %i : (tensor<2x2x2x2xf32>, tensor<1x1x1x1xf32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<2x2x2x2xf32>
  %2 = stablehlo.bitcast_convert %x : (tensor<2x3x4xi32>) -> tensor<2x3x4x4xi8>
  return %0, %1, %2 : tensor<4x3x2xi32>, tensor<2x2x2x2xf32>, tensor<2x3x4x4xi8>
}
