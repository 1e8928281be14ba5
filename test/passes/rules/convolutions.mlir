// RUN: hlo-opt %s --simplify='only=convolutions' | FileCheck %s

// CHECK-LABEL: @transposes(
// CHECK-NEXT: convolution(%arg0, %arg1) dim_numbers = [b, 0, f]x[0, i, o]->[0, b, f]
// CHECK-NEXT: return
func.func @transposes(%x: tensor<2x5x3xf32>, %w: tensor<2x3x6xf32>) -> tensor<4x2x6xf32> {
  %a = stablehlo.transpose %x, dims = [0, 2, 1] : (tensor<2x5x3xf32>) -> tensor<2x3x5xf32>
  %b = stablehlo.transpose %w, dims = [2, 1, 0] : (tensor<2x3x6xf32>) -> tensor<6x3x2xf32>
  %c = stablehlo.convolution(%a, %b) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x3x5xf32>, tensor<6x3x2xf32>) -> tensor<2x6x4xf32>
  %t = stablehlo.transpose %c, dims = [2, 0, 1] : (tensor<2x6x4xf32>) -> tensor<4x2x6xf32>
  return %t : tensor<4x2x6xf32>
}

// CHECK-LABEL: @result_with_second_user(
// CHECK-NEXT: convolution
// CHECK-NEXT: stablehlo.transpose
func.func @result_with_second_user(%x: tensor<2x3x5xf32>, %w: tensor<6x3x2xf32>) -> (tensor<2x6x4xf32>, tensor<4x2x6xf32>) {
  %c = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x3x5xf32>, tensor<6x3x2xf32>) -> tensor<2x6x4xf32>
  %t = stablehlo.transpose %c, dims = [2, 0, 1] : (tensor<2x6x4xf32>) -> tensor<4x2x6xf32>
  return %c, %t : tensor<2x6x4xf32>, tensor<4x2x6xf32>
}

// CHECK-LABEL: @zero_pad(
// CHECK-NEXT: convolution(%arg0, %arg1) {{.*}}[2, 2]]
// CHECK-NEXT: return
func.func @zero_pad(%x: tensor<1x2x4xf32>, %w: tensor<3x2x2xf32>) -> tensor<1x3x7xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %p = stablehlo.pad %x, %z, low = [0, 0, 1], high = [0, 0, 2], interior = [0, 0, 0] : (tensor<1x2x4xf32>, tensor<f32>) -> tensor<1x2x7xf32>
  %c = stablehlo.convolution(%p, %w) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {pad = [[1, 0]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x7xf32>, tensor<3x2x2xf32>) -> tensor<1x3x7xf32>
  return %c : tensor<1x3x7xf32>
}

// CHECK-LABEL: @interior_pad(
// CHECK: stablehlo.pad
func.func @interior_pad(%x: tensor<1x2x4xf32>, %w: tensor<3x2x2xf32>) -> tensor<1x3x6xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %p = stablehlo.pad %x, %z, low = [0, 0, 0], high = [0, 0, 0], interior = [0, 0, 1] : (tensor<1x2x4xf32>, tensor<f32>) -> tensor<1x2x7xf32>
  %c = stablehlo.convolution(%p, %w) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x7xf32>, tensor<3x2x2xf32>) -> tensor<1x3x6xf32>
  return %c : tensor<1x3x6xf32>
}

// CHECK-LABEL: @negative_zero_pad(
// CHECK: stablehlo.pad
func.func @negative_zero_pad(%x: tensor<1x2x4xf32>, %w: tensor<3x2x2xf32>) -> tensor<1x3x4xf32> {
  %z = stablehlo.constant dense<-0.0> : tensor<f32>
  %p = stablehlo.pad %x, %z, low = [0, 0, 1], high = [0, 0, 0], interior = [0, 0, 0] : (tensor<1x2x4xf32>, tensor<f32>) -> tensor<1x2x5xf32>
  %c = stablehlo.convolution(%p, %w) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x5xf32>, tensor<3x2x2xf32>) -> tensor<1x3x4xf32>
  return %c : tensor<1x3x4xf32>
}

// CHECK-LABEL: @cut_then_padded(
// CHECK: stablehlo.pad
func.func @cut_then_padded(%x: tensor<1x2x4xf32>, %w: tensor<3x2x2xf32>) -> tensor<1x3x3xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %p = stablehlo.pad %x, %z, low = [0, 0, -1], high = [0, 0, 0], interior = [0, 0, 0] : (tensor<1x2x4xf32>, tensor<f32>) -> tensor<1x2x3xf32>
  %c = stablehlo.convolution(%p, %w) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {pad = [[1, 0]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x3xf32>, tensor<3x2x2xf32>) -> tensor<1x3x3xf32>
  return %c : tensor<1x3x3xf32>
}

// CHECK-LABEL: @padded_then_dilated(
// CHECK: stablehlo.pad
func.func @padded_then_dilated(%x: tensor<1x2x4xf32>, %w: tensor<3x2x2xf32>) -> tensor<1x3x8xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %p = stablehlo.pad %x, %z, low = [0, 0, 1], high = [0, 0, 0], interior = [0, 0, 0] : (tensor<1x2x4xf32>, tensor<f32>) -> tensor<1x2x5xf32>
  %c = stablehlo.convolution(%p, %w) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {lhs_dilate = [2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x5xf32>, tensor<3x2x2xf32>) -> tensor<1x3x8xf32>
  return %c : tensor<1x3x8xf32>
}

// CHECK-LABEL: @padded_batch(
// CHECK: stablehlo.pad
func.func @padded_batch(%x: tensor<1x2x4xf32>, %w: tensor<3x2x2xf32>) -> tensor<2x3x3xf32> {
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %p = stablehlo.pad %x, %z, low = [1, 0, 0], high = [0, 0, 0], interior = [0, 0, 0] : (tensor<1x2x4xf32>, tensor<f32>) -> tensor<2x2x4xf32>
  %c = stablehlo.convolution(%p, %w) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x2x4xf32>, tensor<3x2x2xf32>) -> tensor<2x3x3xf32>
  return %c : tensor<2x3x3xf32>
}

// CHECK-LABEL: @reversed_twice(
// CHECK-NEXT: convolution(%arg0, %arg1) {{.*}}reverse = [false]
func.func @reversed_twice(%x: tensor<1x2x4xf32>, %w: tensor<3x2x2xf32>) -> tensor<1x3x3xf32> {
  %r = stablehlo.reverse %w, dims = [2] : tensor<3x2x2xf32>
  %c = stablehlo.convolution(%x, %r) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x4xf32>, tensor<3x2x2xf32>) -> tensor<1x3x3xf32>
  return %c : tensor<1x3x3xf32>
}

// CHECK-LABEL: @reversed_once(
// CHECK-NEXT: stablehlo.reverse
func.func @reversed_once(%x: tensor<1x2x4xf32>, %w: tensor<3x2x2xf32>) -> tensor<1x3x3xf32> {
  %r = stablehlo.reverse %w, dims = [2] : tensor<3x2x2xf32>
  %c = stablehlo.convolution(%x, %r) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x4xf32>, tensor<3x2x2xf32>) -> tensor<1x3x3xf32>
  return %c : tensor<1x3x3xf32>
}
