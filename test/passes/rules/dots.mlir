// RUN: hlo-opt %s --simplify='only=dots' | FileCheck %s

// CHECK-LABEL: @plain_dot(
// CHECK-NEXT: dot_general %arg0, %arg1, contracting_dims = [1] x [0]
func.func @plain_dot(%a: tensor<2x3xf32>, %b: tensor<3xf32>) -> tensor<2xf32> {
  %d = stablehlo.dot %a, %b : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2xf32>
  return %d : tensor<2xf32>
}

// CHECK-LABEL: @transposed_operand(
// CHECK-NEXT: dot_general %arg0, %arg1, contracting_dims = [0] x [0]
// CHECK-NEXT: return
func.func @transposed_operand(%a: tensor<3x2xf32>, %b: tensor<3x4xf32>) -> tensor<2x4xf32> {
  %t = stablehlo.transpose %a, dims = [1, 0] : (tensor<3x2xf32>) -> tensor<2x3xf32>
  %d = stablehlo.dot_general %t, %b, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  return %d : tensor<2x4xf32>
}

// CHECK-LABEL: @transposed_result(
// CHECK-NEXT: dot_general %arg1, %arg0, contracting_dims = [0] x [1], precision = [HIGHEST, DEFAULT]
// CHECK-NEXT: return
func.func @transposed_result(%a: tensor<2x3xf32>, %b: tensor<3x4xf32>) -> tensor<4x2xf32> {
  %d = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0], precision = [DEFAULT, HIGHEST] : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  %t = stablehlo.transpose %d, dims = [1, 0] : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return %t : tensor<4x2xf32>
}

// CHECK-LABEL: @transposed_batches(
// CHECK-NEXT: batching_dims = [1, 0] x [1, 0]
// CHECK-NEXT: return
func.func @transposed_batches(%a: tensor<2x3x4xf32>, %b: tensor<2x3x4xf32>) -> tensor<3x2xf32> {
  %d = stablehlo.dot_general %a, %b, batching_dims = [0, 1] x [0, 1], contracting_dims = [2] x [2] : (tensor<2x3x4xf32>, tensor<2x3x4xf32>) -> tensor<2x3xf32>
  %t = stablehlo.transpose %d, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return %t : tensor<3x2xf32>
}

// CHECK-LABEL: @result_with_second_user(
// CHECK-NEXT: dot_general
// CHECK-NEXT: stablehlo.transpose
// CHECK-NEXT: return
func.func @result_with_second_user(%a: tensor<2x3xf32>, %b: tensor<3x4xf32>) -> (tensor<2x4xf32>, tensor<4x2xf32>) {
  %d = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  %t = stablehlo.transpose %d, dims = [1, 0] : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return %d, %t : tensor<2x4xf32>, tensor<4x2xf32>
}

// CHECK-LABEL: @batch_moved_inwards(
// CHECK-NEXT: dot_general
// CHECK-NEXT: stablehlo.transpose
func.func @batch_moved_inwards(%a: tensor<2x3x4xf32>, %b: tensor<2x4x5xf32>) -> tensor<3x2x5xf32> {
  %d = stablehlo.dot_general %a, %b, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<2x3x4xf32>, tensor<2x4x5xf32>) -> tensor<2x3x5xf32>
  %t = stablehlo.transpose %d, dims = [1, 0, 2] : (tensor<2x3x5xf32>) -> tensor<3x2x5xf32>
  return %t : tensor<3x2x5xf32>
}

// CHECK-LABEL: @flattened(
// CHECK-NEXT: dot_general %arg0, %arg1, contracting_dims = [2] x [0]
// CHECK-NEXT: return
func.func @flattened(%a: tensor<2x3x4xf32>, %b: tensor<4x5xf32>) -> tensor<2x3x5xf32> {
  %f = stablehlo.reshape %a : (tensor<2x3x4xf32>) -> tensor<6x4xf32>
  %d = stablehlo.dot_general %f, %b, contracting_dims = [1] x [0] : (tensor<6x4xf32>, tensor<4x5xf32>) -> tensor<6x5xf32>
  %r = stablehlo.reshape %d : (tensor<6x5xf32>) -> tensor<2x3x5xf32>
  return %r : tensor<2x3x5xf32>
}

// No dimension of one operand lines up with one of the other.
// CHECK-LABEL: @split_unevenly(
// CHECK-NEXT: stablehlo.reshape
// CHECK-NEXT: stablehlo.reshape
// CHECK-NEXT: dot_general
func.func @split_unevenly(%a: tensor<2x3xf32>, %b: tensor<3x2xf32>) -> tensor<f32> {
  %x = stablehlo.reshape %a : (tensor<2x3xf32>) -> tensor<6xf32>
  %y = stablehlo.reshape %b : (tensor<3x2xf32>) -> tensor<6xf32>
  %d = stablehlo.dot_general %x, %y, contracting_dims = [0] x [0] : (tensor<6xf32>, tensor<6xf32>) -> tensor<f32>
  return %d : tensor<f32>
}

// CHECK-LABEL: @merged_heads(
// CHECK-NEXT: %[[W:.*]] = stablehlo.reshape %arg1 {{.*}} -> tensor<2x3x4xf32>
// CHECK-NEXT: dot_general %arg0, %[[W]], contracting_dims = [0, 2] x [0, 1]
// CHECK-NEXT: return
func.func @merged_heads(%a: tensor<2x5x3xf32>, %w: tensor<6x4xf32>) -> tensor<5x4xf32> {
  %t = stablehlo.transpose %a, dims = [1, 0, 2] : (tensor<2x5x3xf32>) -> tensor<5x2x3xf32>
  %f = stablehlo.reshape %t : (tensor<5x2x3xf32>) -> tensor<5x6xf32>
  %d = stablehlo.dot_general %f, %w, contracting_dims = [1] x [0] : (tensor<5x6xf32>, tensor<6x4xf32>) -> tensor<5x4xf32>
  return %d : tensor<5x4xf32>
}

// CHECK-LABEL: @unit_batch(
// CHECK-NEXT: dot_general %arg0, %arg1, batching_dims = [0] x [0]
// CHECK-NEXT: return
func.func @unit_batch(%a: tensor<1x2x3xf32>, %b: tensor<1x3x4xf32>) -> tensor<1x2x4xf32> {
  %x = stablehlo.reshape %a : (tensor<1x2x3xf32>) -> tensor<2x3xf32>
  %y = stablehlo.reshape %b : (tensor<1x3x4xf32>) -> tensor<3x4xf32>
  %d = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  %r = stablehlo.reshape %d : (tensor<2x4xf32>) -> tensor<1x2x4xf32>
  return %r : tensor<1x2x4xf32>
}

// CHECK-LABEL: @broadcast_batch(
// CHECK-NEXT: dot_general %arg0, %arg1, contracting_dims = [2] x [0]
// CHECK-NEXT: return
func.func @broadcast_batch(%a: tensor<2x3x4xf32>, %w: tensor<4x5xf32>) -> tensor<2x3x5xf32> {
  %s = stablehlo.broadcast_in_dim %w, dims = [1, 2] : (tensor<4x5xf32>) -> tensor<2x4x5xf32>
  %d = stablehlo.dot_general %a, %s, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<2x3x4xf32>, tensor<2x4x5xf32>) -> tensor<2x3x5xf32>
  return %d : tensor<2x3x5xf32>
}

// CHECK-LABEL: @broadcast_free(
// CHECK-NEXT: dot_general %arg0, %arg1
// CHECK-NEXT: broadcast_in_dim
// CHECK-NEXT: return
func.func @broadcast_free(%a: tensor<3xf32>, %w: tensor<3x4xf32>) -> tensor<2x4xf32> {
  %s = stablehlo.broadcast_in_dim %a, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %d = stablehlo.dot_general %s, %w, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  return %d : tensor<2x4xf32>
}

// CHECK-LABEL: @broadcast_contracted(
// CHECK-NEXT: broadcast_in_dim
// CHECK-NEXT: dot_general
func.func @broadcast_contracted(%a: tensor<2xf32>, %w: tensor<3x4xf32>) -> tensor<2x4xf32> {
  %s = stablehlo.broadcast_in_dim %a, dims = [0] : (tensor<2xf32>) -> tensor<2x3xf32>
  %d = stablehlo.dot_general %s, %w, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  return %d : tensor<2x4xf32>
}

// CHECK-LABEL: @only_batches(
// CHECK-NEXT: stablehlo.multiply %arg0, %arg1
func.func @only_batches(%a: tensor<3xf32>, %b: tensor<3xf32>) -> tensor<3xf32> {
  %d = stablehlo.dot_general %a, %b, batching_dims = [0] x [0], contracting_dims = [] x [] : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %d : tensor<3xf32>
}

// CHECK-LABEL: @only_batches_promoted(
// CHECK-NEXT: dot_general
func.func @only_batches_promoted(%a: tensor<3xi8>, %b: tensor<3xi8>) -> tensor<3xi32> {
  %d = stablehlo.dot_general %a, %b, batching_dims = [0] x [0], contracting_dims = [] x [] : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi32>
  return %d : tensor<3xi32>
}

// CHECK-LABEL: @nothing_contracted(
// CHECK-NEXT: stablehlo.constant dense<0>
func.func @nothing_contracted(%a: tensor<2x0xi32>, %b: tensor<0x3xi32>, %c: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %d = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x0xi32>, tensor<0x3xi32>) -> tensor<2x3xi32>
  %s = stablehlo.add %d, %c : tensor<2x3xi32>
  return %s : tensor<2x3xi32>
}

// CHECK-LABEL: @commuted(
// CHECK-NEXT: %[[D:.*]] = stablehlo.dot_general
// CHECK-NEXT: stablehlo.transpose %[[D]], dims = [1, 0]
func.func @commuted(%a: tensor<2x3xf32>, %b: tensor<3x4xf32>) -> (tensor<2x4xf32>, tensor<4x2xf32>) {
  %d = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  %e = stablehlo.dot_general %b, %a, contracting_dims = [0] x [1] : (tensor<3x4xf32>, tensor<2x3xf32>) -> tensor<4x2xf32>
  return %d, %e : tensor<2x4xf32>, tensor<4x2xf32>
}

// CHECK-LABEL: @commuted_with_other_precisions(
// CHECK-NEXT: dot_general
// CHECK-NEXT: dot_general
func.func @commuted_with_other_precisions(%a: tensor<3xf32>, %b: tensor<3xf32>) -> (tensor<f32>, tensor<f32>) {
  %d = stablehlo.dot_general %a, %b, contracting_dims = [0] x [0], precision = [DEFAULT, HIGHEST] : (tensor<3xf32>, tensor<3xf32>) -> tensor<f32>
  %e = stablehlo.dot_general %b, %a, contracting_dims = [0] x [0], precision = [DEFAULT, HIGHEST] : (tensor<3xf32>, tensor<3xf32>) -> tensor<f32>
  return %d, %e : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @symmetric_algorithm(
// CHECK-NEXT: dot_general %arg1, %arg0, {{.*}} algorithm
// CHECK-NEXT: return
func.func @symmetric_algorithm(%a: tensor<2x3xf32>, %b: tensor<3x4xf32>) -> tensor<4x2xf32> {
  %d = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = f32, rhs_precision_type = f32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  %t = stablehlo.transpose %d, dims = [1, 0] : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return %t : tensor<4x2xf32>
}
