// RUN: hlo-opt %s --choose-forms='target=%S/Inputs/all.toml only=convolution-as-dot,depthwise-as-multiplies,transposed-convolution-by-phase' | FileCheck %s

// CHECK-LABEL: @pointwise(
// CHECK-NEXT: reshape
// CHECK-NEXT: reshape
// CHECK-NEXT: dot_general {{.*}} (tensor<6x4xf32>, tensor<4x5xf32>)
// CHECK-NEXT: reshape
// CHECK-NEXT: return
func.func @pointwise(%x: tensor<1x2x3x4xf32>, %w: tensor<1x1x4x5xf32>) -> tensor<1x2x3x5xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x3x4xf32>, tensor<1x1x4x5xf32>) -> tensor<1x2x3x5xf32>
  return %y : tensor<1x2x3x5xf32>
}

// CHECK-LABEL: @patches(
// CHECK-NOT: concatenate
// CHECK: dot_general {{.*}} (tensor<6x12xf32>, tensor<12x5xf32>)
func.func @patches(%x: tensor<1x3x4x7xf32>, %w: tensor<5x3x2x2xf32>) -> tensor<1x5x2x3xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1], window = {stride = [2, 2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x3x4x7xf32>, tensor<5x3x2x2xf32>) -> tensor<1x5x2x3xf32>
  return %y : tensor<1x5x2x3xf32>
}

// CHECK-LABEL: @overlapping_windows(
// CHECK: pad %arg0
// CHECK: [0:1, 0:5:2, 0:2]
// CHECK: [0:1, 2:7:2, 0:2]
// CHECK: [0:1, 4:9:2, 0:2]
// CHECK: concatenate
// CHECK: dot_general {{.*}} (tensor<3x6xf32>, tensor<6x4xf32>)
func.func @overlapping_windows(%x: tensor<1x7x2xf32>, %w: tensor<3x2x4xf32>) -> tensor<1x3x4xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2], pad = [[1, 1]], rhs_dilate = [2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x7x2xf32>, tensor<3x2x4xf32>) -> tensor<1x3x4xf32>
  return %y : tensor<1x3x4xf32>
}

// CHECK-LABEL: @groups(
// CHECK: dot_general {{.*}} (tensor<2x4x4xf32>, tensor<2x4x3xf32>)
func.func @groups(%x: tensor<1x5x4xf32>, %w: tensor<2x2x6xf32>) -> tensor<1x4x6xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x5x4xf32>, tensor<2x2x6xf32>) -> tensor<1x4x6xf32>
  return %y : tensor<1x4x6xf32>
}

// CHECK-LABEL: @depthwise(
// CHECK: multiply
// CHECK: multiply
// CHECK-NEXT: add
// CHECK-NEXT: return
func.func @depthwise(%x: tensor<1x5x3xf32>, %w: tensor<2x1x6xf32>) -> tensor<1x4x6xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 3 : i64} : (tensor<1x5x3xf32>, tensor<2x1x6xf32>) -> tensor<1x4x6xf32>
  return %y : tensor<1x4x6xf32>
}

// CHECK-LABEL: @narrow_depthwise_sums_in_f32(
// CHECK: add {{.*}} : tensor<1x4x3xf32>
// CHECK-NEXT: convert
func.func @narrow_depthwise_sums_in_f32(%x: tensor<1x5x3xbf16>, %w: tensor<2x1x3xbf16>) -> tensor<1x4x3xbf16> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 3 : i64} : (tensor<1x5x3xbf16>, tensor<2x1x3xbf16>) -> tensor<1x4x3xbf16>
  return %y : tensor<1x4x3xbf16>
}

// CHECK-LABEL: @transposed(
// CHECK: dot_general {{.*}} (tensor<4x2xf32>, tensor<2x1xf32>)
// CHECK: dot_general {{.*}} (tensor<4x1xf32>, tensor<1x1xf32>)
// CHECK: concatenate
// CHECK-NOT: convolution
func.func @transposed(%x: tensor<1x3x1xf32>) -> tensor<1x7x1xf32> {
  %w = stablehlo.constant dense<[[[1.0]], [[2.0]], [[3.0]]]> : tensor<3x1x1xf32>
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[2, 2]], lhs_dilate = [2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x3x1xf32>, tensor<3x1x1xf32>) -> tensor<1x7x1xf32>
  return %y : tensor<1x7x1xf32>
}

// CHECK-LABEL: @infinite_weight_meets_the_holes(
// CHECK: convolution(%arg0,
// CHECK-NEXT: return
func.func @infinite_weight_meets_the_holes(%x: tensor<1x3x1xf32>) -> tensor<1x6x1xf32> {
  %w = stablehlo.constant dense<[[[1.0]], [[0x7F800000]]]> : tensor<2x1x1xf32>
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[1, 1]], lhs_dilate = [2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x3x1xf32>, tensor<2x1x1xf32>) -> tensor<1x6x1xf32>
  return %y : tensor<1x6x1xf32>
}

// CHECK-LABEL: @unknown_weight_meets_the_holes(
// CHECK: convolution(%arg0,
// CHECK-NEXT: return
func.func @unknown_weight_meets_the_holes(%x: tensor<1x3x1xf32>, %w: tensor<2x1x1xf32>) -> tensor<1x6x1xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[1, 1]], lhs_dilate = [2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x3x1xf32>, tensor<2x1x1xf32>) -> tensor<1x6x1xf32>
  return %y : tensor<1x6x1xf32>
}

// CHECK-LABEL: @reversed_window(
// CHECK: convolution(%arg0,
// CHECK-NEXT: return
func.func @reversed_window(%x: tensor<1x5x2xf32>, %w: tensor<2x2x3xf32>) -> tensor<1x4x3xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x5x2xf32>, tensor<2x2x3xf32>) -> tensor<1x4x3xf32>
  return %y : tensor<1x4x3xf32>
}

// CHECK-LABEL: @reversed_depthwise_window(
// CHECK: convolution(%arg0,
// CHECK-NEXT: return
func.func @reversed_depthwise_window(%x: tensor<1x5x2xf32>, %w: tensor<2x1x2xf32>) -> tensor<1x4x2xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x5x2xf32>, tensor<2x1x2xf32>) -> tensor<1x4x2xf32>
  return %y : tensor<1x4x2xf32>
}

// CHECK-LABEL: @batch_groups(
// CHECK: convolution(%arg0,
// CHECK-NEXT: return
func.func @batch_groups(%x: tensor<2x5x2xf32>, %w: tensor<2x2x4xf32>) -> tensor<1x4x4xf32> {
  %y = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 2 : i64, feature_group_count = 1 : i64} : (tensor<2x5x2xf32>, tensor<2x2x4xf32>) -> tensor<1x4x4xf32>
  return %y : tensor<1x4x4xf32>
}
