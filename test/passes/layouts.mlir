// RUN: hlo-opt %s --assign-layouts | FileCheck %s

// CHECK-LABEL: @softmax
// CHECK-NOT: transpose
// CHECK: stablehlo.reduce(%arg0 {{.*}} across dimensions = [0]
// CHECK-NOT: transpose
// CHECK: stablehlo.divide {{.*}} : tensor<2x3x4xf32>
// CHECK-NEXT: return
func.func @softmax(%x: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %low = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %tiny = stablehlo.constant dense<1.0e-6> : tensor<4x3xf32>
  %0 = stablehlo.transpose %x, dims = [2, 1, 0] : (tensor<2x3x4xf32>) -> tensor<4x3x2xf32>
  %1 = stablehlo.reduce(%0 init: %low) applies stablehlo.maximum across dimensions = [2] : (tensor<4x3x2xf32>, tensor<f32>) -> tensor<4x3xf32>
  %2 = stablehlo.broadcast_in_dim %1, dims = [0, 1] : (tensor<4x3xf32>) -> tensor<4x3x2xf32>
  %3 = stablehlo.subtract %0, %2 : tensor<4x3x2xf32>
  %4 = stablehlo.exponential %3 : tensor<4x3x2xf32>
  %5 = stablehlo.reduce(%4 init: %zero) applies stablehlo.add across dimensions = [2] : (tensor<4x3x2xf32>, tensor<f32>) -> tensor<4x3xf32>
  %6 = stablehlo.add %5, %tiny : tensor<4x3xf32>
  %7 = stablehlo.broadcast_in_dim %6, dims = [0, 1] : (tensor<4x3xf32>) -> tensor<4x3x2xf32>
  %8 = stablehlo.divide %4, %7 : tensor<4x3x2xf32>
  %9 = stablehlo.transpose %8, dims = [2, 1, 0] : (tensor<4x3x2xf32>) -> tensor<2x3x4xf32>
  return %9 : tensor<2x3x4xf32>
}

// CHECK-LABEL: @kept_dimension
// CHECK-NEXT: stablehlo.rsqrt %arg0 : tensor<2xf32>
// CHECK-NEXT: stablehlo.broadcast_in_dim %0, dims = [0]
// CHECK-NEXT: return
func.func @kept_dimension(%x: tensor<2xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.reshape %x : (tensor<2xf32>) -> tensor<2x1xf32>
  %1 = stablehlo.rsqrt %0 : tensor<2x1xf32>
  %2 = stablehlo.broadcast_in_dim %1, dims = [0, 1] : (tensor<2x1xf32>) -> tensor<2x3xf32>
  return %2 : tensor<2x3xf32>
}

// CHECK-LABEL: @flattened_with_bias
// CHECK-NEXT: stablehlo.broadcast_in_dim %arg1, dims = [2]
// CHECK-NEXT: stablehlo.add %arg0, %0
// CHECK-NEXT: return
func.func @flattened_with_bias(%x: tensor<2x3x4xf32>, %bias: tensor<4xf32>) -> tensor<2x3x4xf32> {
  %0 = stablehlo.reshape %x : (tensor<2x3x4xf32>) -> tensor<6x4xf32>
  %1 = stablehlo.broadcast_in_dim %bias, dims = [1] : (tensor<4xf32>) -> tensor<6x4xf32>
  %2 = stablehlo.add %0, %1 : tensor<6x4xf32>
  %3 = stablehlo.reshape %2 : (tensor<6x4xf32>) -> tensor<2x3x4xf32>
  return %3 : tensor<2x3x4xf32>
}

// CHECK-LABEL: @constant_iota_and_scalar
// CHECK-NEXT: dense<{{\[\[}}1, 3, 5], [2, 4, 6]]>
// CHECK-NEXT: stablehlo.iota dim = 1 : tensor<2x3xi32>
// CHECK-NOT: transpose
// CHECK: return
func.func @constant_iota_and_scalar(%x: tensor<2x3xi32>, %p: tensor<i1>) -> tensor<2x3xi32> {
  %c = stablehlo.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %i = stablehlo.iota dim = 0 : tensor<3x2xi32>
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xi32>) -> tensor<3x2xi32>
  %1 = stablehlo.multiply %0, %c : tensor<3x2xi32>
  %2 = stablehlo.select %p, %1, %i : tensor<i1>, tensor<3x2xi32>
  %3 = stablehlo.transpose %2, dims = [1, 0] : (tensor<3x2xi32>) -> tensor<2x3xi32>
  return %3 : tensor<2x3xi32>
}

// CHECK-LABEL: @dot_absorbs_operand
// CHECK-NEXT: stablehlo.tanh %arg0
// CHECK-NEXT: stablehlo.dot_general %0, %arg1, contracting_dims = [0] x [0]
func.func @dot_absorbs_operand(%x: tensor<2x3xf32>, %w: tensor<2x4xf32>) -> tensor<3x4xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %1 = stablehlo.tanh %0 : tensor<3x2xf32>
  %2 = stablehlo.dot_general %1, %w, contracting_dims = [1] x [0] : (tensor<3x2xf32>, tensor<2x4xf32>) -> tensor<3x4xf32>
  return %2 : tensor<3x4xf32>
}

// CHECK-LABEL: @dot_absorbs_result
// CHECK-NEXT: stablehlo.dot_general %arg1, %arg0
// CHECK-NEXT: stablehlo.tanh
// CHECK-NEXT: return
func.func @dot_absorbs_result(%x: tensor<3x2xf32>, %w: tensor<2x4xf32>) -> tensor<4x3xf32> {
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<3x2xf32>, tensor<2x4xf32>) -> tensor<3x4xf32>
  %1 = stablehlo.tanh %0 : tensor<3x4xf32>
  %2 = stablehlo.transpose %1, dims = [1, 0] : (tensor<3x4xf32>) -> tensor<4x3xf32>
  return %2 : tensor<4x3xf32>
}

// CHECK-LABEL: @through_a_dot
// CHECK-NEXT: stablehlo.tanh %arg0
// CHECK-NEXT: stablehlo.dot_general %0, %arg1, contracting_dims = [2] x [0]
// CHECK-NEXT: stablehlo.negate
// CHECK-NEXT: return
func.func @through_a_dot(%x: tensor<2x3x4xf32>, %w: tensor<4x5xf32>) -> tensor<2x3x5xf32> {
  %0 = stablehlo.reshape %x : (tensor<2x3x4xf32>) -> tensor<6x4xf32>
  %1 = stablehlo.tanh %0 : tensor<6x4xf32>
  %2 = stablehlo.dot_general %1, %w, contracting_dims = [1] x [0] : (tensor<6x4xf32>, tensor<4x5xf32>) -> tensor<6x5xf32>
  %3 = stablehlo.negate %2 : tensor<6x5xf32>
  %4 = stablehlo.reshape %3 : (tensor<6x5xf32>) -> tensor<2x3x5xf32>
  return %4 : tensor<2x3x5xf32>
}

// CHECK-LABEL: @convolution_absorbs
// CHECK-NEXT: stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, 0, f]x[0, i, o]->[b, f, 0]
// CHECK-NEXT: stablehlo.add %0, %arg2
// CHECK-NEXT: stablehlo.convolution(%1, %arg1) dim_numbers = [b, f, 0]x[0, i, o]->[b, 0, f]
func.func @convolution_absorbs(%x: tensor<2x5x3xf32>, %w: tensor<2x3x3xf32>, %y: tensor<2x3x4xf32>) -> tensor<2x3x3xf32> {
  %0 = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x5x3xf32>, tensor<2x3x3xf32>) -> tensor<2x4x3xf32>
  %1 = stablehlo.transpose %y, dims = [0, 2, 1] : (tensor<2x3x4xf32>) -> tensor<2x4x3xf32>
  %2 = stablehlo.add %0, %1 : tensor<2x4x3xf32>
  %3 = stablehlo.convolution(%2, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x4x3xf32>, tensor<2x3x3xf32>) -> tensor<2x3x3xf32>
  return %3 : tensor<2x3x3xf32>
}

// CHECK-LABEL: @slices_and_the_like
// CHECK-NEXT: stablehlo.slice %arg0 [0:2, 1:3]
// CHECK-NEXT: stablehlo.reverse %0, dims = [1]
// CHECK-NEXT: stablehlo.pad %1, %arg1, low = [0, 1], high = [0, 0], interior = [0, 2]
// CHECK-NEXT: stablehlo.concatenate %2, %arg0, dim = 1
// CHECK-NEXT: return
func.func @slices_and_the_like(%x: tensor<2x4xf32>, %filler: tensor<f32>) -> tensor<2x9xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x4xf32>) -> tensor<4x2xf32>
  %1 = stablehlo.slice %0 [1:3, 0:2] : (tensor<4x2xf32>) -> tensor<2x2xf32>
  %2 = stablehlo.reverse %1, dims = [0] : tensor<2x2xf32>
  %3 = stablehlo.pad %2, %filler, low = [1, 0], high = [0, 0], interior = [2, 0] : (tensor<2x2xf32>, tensor<f32>) -> tensor<5x2xf32>
  %4 = stablehlo.concatenate %3, %0, dim = 0 : (tensor<5x2xf32>, tensor<4x2xf32>) -> tensor<9x2xf32>
  %5 = stablehlo.transpose %4, dims = [1, 0] : (tensor<9x2xf32>) -> tensor<2x9xf32>
  return %5 : tensor<2x9xf32>
}

// CHECK-LABEL: @stacked_and_merged
// CHECK-NEXT: stablehlo.concatenate %arg0, %arg1, dim = 1
// CHECK-NEXT: return
func.func @stacked_and_merged(%x: tensor<4x3xf32>, %y: tensor<4x3xf32>) -> tensor<4x6xf32> {
  %0 = stablehlo.reshape %x : (tensor<4x3xf32>) -> tensor<4x1x3xf32>
  %1 = stablehlo.reshape %y : (tensor<4x3xf32>) -> tensor<4x1x3xf32>
  %2 = stablehlo.concatenate %0, %1, dim = 1 : (tensor<4x1x3xf32>, tensor<4x1x3xf32>) -> tensor<4x2x3xf32>
  %3 = stablehlo.reshape %2 : (tensor<4x2x3xf32>) -> tensor<4x6xf32>
  return %3 : tensor<4x6xf32>
}

// CHECK-LABEL: @interleaved
// CHECK-NEXT: stablehlo.concatenate %arg0, %arg1, dim = 1
// CHECK-NEXT: stablehlo.reshape
func.func @interleaved(%x: tensor<3x1xf32>, %y: tensor<3x1xf32>) -> tensor<6xf32> {
  %0 = stablehlo.concatenate %x, %y, dim = 1 : (tensor<3x1xf32>, tensor<3x1xf32>) -> tensor<3x2xf32>
  %1 = stablehlo.reshape %0 : (tensor<3x2xf32>) -> tensor<6xf32>
  return %1 : tensor<6xf32>
}

// CHECK-LABEL: @wanted_in_both_layouts
// CHECK-NEXT: stablehlo.add %arg0, %arg1
// CHECK-NEXT: stablehlo.transpose %0
// CHECK-NEXT: return %1, %0
func.func @wanted_in_both_layouts(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>) -> (tensor<3x2xf32>, tensor<2x3xf32>) {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %1 = stablehlo.transpose %y, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %2 = stablehlo.add %0, %1 : tensor<3x2xf32>
  %3 = stablehlo.transpose %2, dims = [1, 0] : (tensor<3x2xf32>) -> tensor<2x3xf32>
  return %2, %3 : tensor<3x2xf32>, tensor<2x3xf32>
}

// CHECK-LABEL: @no_cheaper
// CHECK-NEXT: stablehlo.transpose %arg0
// CHECK-NEXT: stablehlo.negate
func.func @no_cheaper(%x: tensor<2x3xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %1 = stablehlo.negate %0 : tensor<3x2xf32>
  return %1 : tensor<3x2xf32>
}

// The body keeps the last element that is not zero, so the order of the reduced dimensions shows.
// CHECK-LABEL: @order_of_reduction
// CHECK-NEXT: stablehlo.transpose %arg0
func.func @order_of_reduction(%x: tensor<2x3xi32>, %init: tensor<i32>) -> tensor<i32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xi32>) -> tensor<3x2xi32>
  %1 = stablehlo.reduce(%0 init: %init) across dimensions = [0, 1] : (tensor<3x2xi32>, tensor<i32>) -> tensor<i32>
    reducer(%a: tensor<i32>, %b: tensor<i32>) {
      %zero = stablehlo.constant dense<0> : tensor<i32>
      %set = stablehlo.compare NE, %b, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %last = stablehlo.select %set, %b, %a : tensor<i1>, tensor<i32>
      stablehlo.return %last : tensor<i32>
    }
  return %1 : tensor<i32>
}

// CHECK-LABEL: @sharded
// CHECK-NEXT: stablehlo.transpose %arg0
// CHECK-NEXT: stablehlo.negate %0 {mhlo.sharding = "{devices=[1,2]<=[2]}"} : tensor<3x2xf32>
// CHECK-NEXT: stablehlo.transpose
func.func @sharded(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %1 = stablehlo.negate %0 {mhlo.sharding = "{devices=[1,2]<=[2]}"} : tensor<3x2xf32>
  %2 = stablehlo.transpose %1, dims = [1, 0] : (tensor<3x2xf32>) -> tensor<2x3xf32>
  return %2 : tensor<2x3xf32>
}

// CHECK-LABEL: @sharded_splat
// CHECK-NEXT: stablehlo.constant {mhlo.sharding = "{replicated}"} dense<2.000000e+00> : tensor<3x2xf32>
// CHECK-NEXT: stablehlo.transpose %cst
// CHECK-NEXT: stablehlo.add %arg0
// CHECK-NEXT: return
func.func @sharded_splat(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %c = stablehlo.constant {mhlo.sharding = "{replicated}"} dense<2.0> : tensor<3x2xf32>
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %1 = stablehlo.add %0, %c : tensor<3x2xf32>
  %2 = stablehlo.transpose %1, dims = [1, 0] : (tensor<3x2xf32>) -> tensor<2x3xf32>
  return %2 : tensor<2x3xf32>
}
