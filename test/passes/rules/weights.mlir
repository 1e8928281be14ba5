// RUN: hlo-opt %s --simplify='only=weights' --fast-math | FileCheck %s
// RUN: hlo-opt %s --simplify='only=weights' --fast-math=nnan,ninf | FileCheck %s --check-prefix=EXACT

// CHECK-LABEL: @spelled_out_norm(
// CHECK: %[[W:.*]] = stablehlo.multiply {{.*}} : tensor<2x1x2xf32>
// CHECK: %[[Y:.*]] = stablehlo.convolution(%arg0, %[[W]])
// CHECK: stablehlo.subtract %[[Y]]
// CHECK-NEXT: return
// EXACT-NOT: stablehlo.multiply {{.*}} : tensor<2x1x2xf32>
func.func @spelled_out_norm(%x: tensor<1x2x4xf32>) -> tensor<1x2x3xf32> {
  %k = stablehlo.constant dense<[[[1.0, 2.0]], [[3.0, -4.0]]]> : tensor<2x1x2xf32>
  %c = stablehlo.convolution(%x, %k) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x2x4xf32>, tensor<2x1x2xf32>) -> tensor<1x2x3xf32>
  %mean = stablehlo.constant dense<[0.5, 1.5]> : tensor<2xf32>
  %means = stablehlo.broadcast_in_dim %mean, dims = [1] : (tensor<2xf32>) -> tensor<1x2x3xf32>
  %gain = stablehlo.constant dense<[2.0, -3.0]> : tensor<2xf32>
  %gains = stablehlo.broadcast_in_dim %gain, dims = [1] : (tensor<2xf32>) -> tensor<1x2x3xf32>
  %a = stablehlo.subtract %c, %means : tensor<1x2x3xf32>
  %r = stablehlo.multiply %gains, %a : tensor<1x2x3xf32>
  return %r : tensor<1x2x3xf32>
}

// CHECK-LABEL: @batch_norm(
// CHECK: %[[Y:.*]] = stablehlo.convolution
// CHECK: stablehlo.add %[[Y]]
// CHECK-NEXT: return
// EXACT: batch_norm_inference
func.func @batch_norm(%x: tensor<1x2x4xf32>) -> tensor<1x2x3xf32> {
  %k = stablehlo.constant dense<[[[1.0, 2.0]], [[3.0, -4.0]]]> : tensor<2x1x2xf32>
  %c = stablehlo.convolution(%x, %k) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x2x4xf32>, tensor<2x1x2xf32>) -> tensor<1x2x3xf32>
  %g = stablehlo.constant dense<[2.0, -3.0]> : tensor<2xf32>
  %v = stablehlo.constant dense<[0.5, 1.5]> : tensor<2xf32>
  %r = "stablehlo.batch_norm_inference"(%c, %g, %v, %g, %v) {epsilon = 1.0e-3 : f32, feature_index = 1 : i64} : (tensor<1x2x3xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<1x2x3xf32>
  return %r : tensor<1x2x3xf32>
}

// CHECK-LABEL: @batch_norm_with_unknown_statistics(
// CHECK: batch_norm_inference
func.func @batch_norm_with_unknown_statistics(%x: tensor<1x2x4xf32>, %v: tensor<2xf32>) -> tensor<1x2x3xf32> {
  %k = stablehlo.constant dense<[[[1.0, 2.0]], [[3.0, -4.0]]]> : tensor<2x1x2xf32>
  %c = stablehlo.convolution(%x, %k) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x2x4xf32>, tensor<2x1x2xf32>) -> tensor<1x2x3xf32>
  %g = stablehlo.constant dense<[2.0, -3.0]> : tensor<2xf32>
  %r = "stablehlo.batch_norm_inference"(%c, %g, %g, %g, %v) {epsilon = 1.0e-3 : f32, feature_index = 1 : i64} : (tensor<1x2x3xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<1x2x3xf32>
  return %r : tensor<1x2x3xf32>
}

// CHECK-LABEL: @divided_columns(
// CHECK: stablehlo.divide
// CHECK-NEXT: dot_general
// CHECK-NEXT: return
func.func @divided_columns(%x: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %w = stablehlo.constant dense<[[1.0, 2.0], [3.0, -4.0], [0.5, 6.0]]> : tensor<3x2xf32>
  %d = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  %c = stablehlo.constant dense<[2.0, -3.0]> : tensor<2xf32>
  %cs = stablehlo.broadcast_in_dim %c, dims = [1] : (tensor<2xf32>) -> tensor<2x2xf32>
  %r = stablehlo.divide %d, %cs : tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// CHECK-LABEL: @scaled_rows(
// CHECK: dot_general
// CHECK: stablehlo.multiply
func.func @scaled_rows(%x: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %w = stablehlo.constant dense<[[1.0, 2.0], [3.0, -4.0], [0.5, 6.0]]> : tensor<3x2xf32>
  %d = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  %c = stablehlo.constant dense<[2.0, -3.0]> : tensor<2xf32>
  %cs = stablehlo.broadcast_in_dim %c, dims = [0] : (tensor<2xf32>) -> tensor<2x2xf32>
  %r = stablehlo.multiply %d, %cs : tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// CHECK-LABEL: @second_user(
// CHECK: dot_general
// CHECK: stablehlo.multiply
func.func @second_user(%x: tensor<2x3xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %w = stablehlo.constant dense<[[1.0, 2.0], [3.0, -4.0], [0.5, 6.0]]> : tensor<3x2xf32>
  %d = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  %c = stablehlo.constant dense<2.0> : tensor<2x2xf32>
  %r = stablehlo.multiply %d, %c : tensor<2x2xf32>
  return %r, %d : tensor<2x2xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: @integer_division(
// CHECK: dot_general
// CHECK: stablehlo.divide
func.func @integer_division(%x: tensor<2x3xi32>) -> tensor<2x2xi32> {
  %w = stablehlo.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %d = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x3xi32>, tensor<3x2xi32>) -> tensor<2x2xi32>
  %c = stablehlo.constant dense<2> : tensor<2x2xi32>
  %r = stablehlo.divide %d, %c : tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}

// CHECK-LABEL: @scale_written_out(
// CHECK: dot_general
// CHECK-NEXT: return
func.func @scale_written_out(%x: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %w = stablehlo.constant dense<[[1.0, 2.0], [3.0, -4.0], [0.5, 6.0]]> : tensor<3x2xf32>
  %d = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  %c = stablehlo.constant dense<[[2.0, -3.0], [2.0, -3.0]]> : tensor<2x2xf32>
  %r = stablehlo.multiply %d, %c : tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// CHECK-LABEL: @biases(
// CHECK: %[[B:.*]] = stablehlo.subtract
// CHECK-NEXT: stablehlo.subtract %arg0, %[[B]]
// CHECK-NEXT: return
func.func @biases(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %b = stablehlo.constant dense<[2.0, -3.0]> : tensor<2xf32>
  %bs = stablehlo.broadcast_in_dim %b, dims = [1] : (tensor<2xf32>) -> tensor<2x2xf32>
  %c = stablehlo.constant dense<[0.5, 4.0]> : tensor<2xf32>
  %cs = stablehlo.broadcast_in_dim %c, dims = [1] : (tensor<2xf32>) -> tensor<2x2xf32>
  %y = stablehlo.subtract %x, %bs : tensor<2x2xf32>
  %r = stablehlo.add %y, %cs : tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// CHECK-LABEL: @row_and_column_biases(
// CHECK: stablehlo.subtract %arg0
// CHECK: stablehlo.add
func.func @row_and_column_biases(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %b = stablehlo.constant dense<[2.0, -3.0]> : tensor<2xf32>
  %bs = stablehlo.broadcast_in_dim %b, dims = [0] : (tensor<2xf32>) -> tensor<2x2xf32>
  %c = stablehlo.constant dense<[0.5, 4.0]> : tensor<2xf32>
  %cs = stablehlo.broadcast_in_dim %c, dims = [1] : (tensor<2xf32>) -> tensor<2x2xf32>
  %y = stablehlo.subtract %x, %bs : tensor<2x2xf32>
  %r = stablehlo.add %y, %cs : tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// CHECK-LABEL: @scaled_input(
// CHECK: dot_general %arg0
func.func @scaled_input(%a: tensor<2x3xf32>) -> tensor<2x2xf32> {
  %w = stablehlo.constant dense<[[1.0, 2.0], [3.0, -4.0], [0.5, 6.0]]> : tensor<3x2xf32>
  %c = stablehlo.constant dense<[2.0, -3.0, 0.5]> : tensor<3xf32>
  %cs = stablehlo.broadcast_in_dim %c, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %x = stablehlo.multiply %a, %cs : tensor<2x3xf32>
  %d = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  return %d : tensor<2x2xf32>
}

// CHECK-LABEL: @scale_between_two_constants_stays(
// CHECK: %[[X:.*]] = stablehlo.multiply
// CHECK: dot_general %[[X]],
func.func @scale_between_two_constants_stays() -> tensor<f32> {
  %a = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %c = stablehlo.constant dense<[2.0, -3.0]> : tensor<2xf32>
  %w = stablehlo.constant dense<[0.5, 6.0]> : tensor<2xf32>
  %x = stablehlo.multiply %a, %c : tensor<2xf32>
  %d = stablehlo.dot_general %x, %w, contracting_dims = [0] x [0] : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>
  return %d : tensor<f32>
}

// CHECK-LABEL: @both_operands_scaled(
// CHECK: dot_general %{{.*}}, %arg1
func.func @both_operands_scaled(%a: tensor<2x3xf32>, %b: tensor<3x4xf32>) -> tensor<2x4xf32> {
  %s = stablehlo.constant dense<2.0> : tensor<2x3xf32>
  %t = stablehlo.constant dense<3.0> : tensor<3x4xf32>
  %x = stablehlo.multiply %a, %s : tensor<2x3xf32>
  %y = stablehlo.multiply %b, %t : tensor<3x4xf32>
  %d = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  return %d : tensor<2x4xf32>
}

// CHECK-LABEL: @operand_and_result_scaled(
// CHECK: dot_general
// CHECK-NEXT: return
func.func @operand_and_result_scaled(%a: tensor<2x3xf32>, %w: tensor<3x2xf32>) -> tensor<2x2xf32> {
  %s = stablehlo.constant dense<2.0> : tensor<2x3xf32>
  %t = stablehlo.constant dense<3.0> : tensor<2x2xf32>
  %x = stablehlo.multiply %a, %s : tensor<2x3xf32>
  %d = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  %r = stablehlo.multiply %d, %t : tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
