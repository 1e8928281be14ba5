// RUN: hlo-opt %s --pipeline='precompile{target=%S/Inputs/layouts.toml}' | FileCheck %s --check-prefixes=CHECK,BATCHED
// RUN: hlo-opt %s --pipeline='precompile{target=%S/Inputs/plain.toml}' | FileCheck %s --check-prefixes=CHECK,PLAIN

// CHECK-LABEL: @transposes_are_not_absorbed_again
// BATCHED: stablehlo.dot_general {{.*}} batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<2x3x4xf32>, tensor<2x4x5xf32>)
// PLAIN-COUNT-2: stablehlo.dot_general {{.*}} contracting_dims = [1] x [0] : (tensor<3x4xf32>, tensor<4x5xf32>)
func.func @transposes_are_not_absorbed_again(%a: tensor<3x2x4xf32>, %b: tensor<5x4x2xf32>) -> tensor<2x3x5xf32> {
  %0 = stablehlo.dot_general %a, %b, batching_dims = [1] x [2], contracting_dims = [2] x [1] : (tensor<3x2x4xf32>, tensor<5x4x2xf32>) -> tensor<2x3x5xf32>
  return %0 : tensor<2x3x5xf32>
}

// CHECK-LABEL: @a_vector_becomes_a_column
// CHECK: stablehlo.dot_general {{.*}} -> tensor<3x1xf32>
func.func @a_vector_becomes_a_column(%a: tensor<3x4xf32>, %b: tensor<4xf32>) -> tensor<3xf32> {
  %0 = stablehlo.dot %a, %b : (tensor<3x4xf32>, tensor<4xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: @an_inner_product_is_a_sum
// CHECK: stablehlo.multiply
// CHECK: stablehlo.reduce(
func.func @an_inner_product_is_a_sum(%a: tensor<3x4xf32>, %b: tensor<4x3xf32>) -> tensor<3xf32> {
  %0 = stablehlo.dot_general %a, %b, batching_dims = [0] x [1], contracting_dims = [1] x [0] : (tensor<3x4xf32>, tensor<4x3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: @convolution
// CHECK: stablehlo.convolution{{.*}} [b, 0, 1, f]x[o, 0, 1, i]->[b, f, 0, 1], window = {stride = [2, 1]}
func.func @convolution(%x: tensor<2x4x3x5xf32>, %w: tensor<2x2x3x6xf32>) -> tensor<2x2x1x6xf32> {
  %0 = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 1, 0]x[i, 0, 1, o]->[b, 0, 1, f], window = {stride = [2, 1]} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<2x4x3x5xf32>, tensor<2x2x3x6xf32>) -> tensor<2x2x1x6xf32>
  return %0 : tensor<2x2x1x6xf32>
}

// CHECK-LABEL: @scalars_are_broadcast
// CHECK: stablehlo.select {{.*}} : tensor<3xi1>, tensor<3xf32>
// CHECK: stablehlo.clamp {{.*}} : tensor<3xf32>
func.func @scalars_are_broadcast(%p: tensor<i1>, %x: tensor<3xf32>, %y: tensor<3xf32>, %low: tensor<f32>) -> (tensor<3xf32>, tensor<3xf32>) {
  %0 = stablehlo.select %p, %x, %y : tensor<i1>, tensor<3xf32>
  %1 = stablehlo.clamp %low, %x, %y : (tensor<f32>, tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %0, %1 : tensor<3xf32>, tensor<3xf32>
}

// CHECK-LABEL: @these_stay
// CHECK-NEXT: stablehlo.dot_general %arg0, %arg0
// CHECK-NEXT: stablehlo.convolution(%arg1, %arg1)
// CHECK-NEXT: stablehlo.select %arg2, %arg3, %arg4
func.func @these_stay(%a: tensor<2x2xf32>, %x: tensor<2x3x4xf32>, %p: tensor<i1>, %s: tensor<f32>, %t: tensor<f32>) -> (tensor<2x2xf32>, tensor<2x2x1xf32>, tensor<f32>) {
  %0 = stablehlo.dot_general %a, %a, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = stablehlo.convolution(%x, %x) dim_numbers = [b, 0, f]x[o, 0, i]->[b, f, 0], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x3x4xf32>, tensor<2x3x4xf32>) -> tensor<2x2x1xf32>
  %2 = stablehlo.select %p, %s, %t : tensor<i1>, tensor<f32>
  return %0, %1, %2 : tensor<2x2xf32>, tensor<2x2x1xf32>, tensor<f32>
}
