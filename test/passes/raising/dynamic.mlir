// RUN: hlo-opt %s --split-input-file --raise | FileCheck %s

// PyTorch's dots have one batch dimension, and it computes each size anew.
// CHECK-LABEL: func.func @main
// CHECK: composite "hlo_opt.attention" {{.*}} : (tensor<?x2x?x3xf32>, tensor<?x2x?x3xf32>, tensor<?x2x?x3xf32>) -> tensor<?x2x?x3xf32>
func.func @main(%q: tensor<?x2x?x3xf32>) -> tensor<?x2x?x3xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %k = stablehlo.sine %q : tensor<?x2x?x3xf32>
  %v = stablehlo.cosine %q : tensor<?x2x?x3xf32>
  %b = tensor.dim %q, %c0 : tensor<?x2x?x3xf32>
  %t = tensor.dim %k, %c2 : tensor<?x2x?x3xf32>
  %bh = arith.muli %b, %c2 : index
  %flat = tensor.from_elements %bh, %t, %c3 : tensor<3xindex>
  %0 = stablehlo.dynamic_reshape %q, %flat : (tensor<?x2x?x3xf32>, tensor<3xindex>) -> tensor<?x?x3xf32>
  %1 = stablehlo.dynamic_reshape %k, %flat : (tensor<?x2x?x3xf32>, tensor<3xindex>) -> tensor<?x?x3xf32>
  %2 = stablehlo.dot_general %0, %1, batching_dims = [0] x [0], contracting_dims = [2] x [2] : (tensor<?x?x3xf32>, tensor<?x?x3xf32>) -> tensor<?x?x?xf32>
  %rows = tensor.dim %2, %c0 : tensor<?x?x?xf32>
  %batch = arith.divui %rows, %c2 : index
  %square = tensor.from_elements %batch, %c2, %t, %t : tensor<4xindex>
  %3 = stablehlo.dynamic_reshape %2, %square : (tensor<?x?x?xf32>, tensor<4xindex>) -> tensor<?x2x?x?xf32>
  %4 = stablehlo.exponential %3 : tensor<?x2x?x?xf32>
  %5 = stablehlo.reduce(%4 init: %zero) applies stablehlo.add across dimensions = [3] : (tensor<?x2x?x?xf32>, tensor<f32>) -> tensor<?x2x?xf32>
  %column = tensor.from_elements %b, %c2, %t, %c1 : tensor<4xindex>
  %6 = stablehlo.dynamic_reshape %5, %column : (tensor<?x2x?xf32>, tensor<4xindex>) -> tensor<?x2x?x1xf32>
  %ours = shape.shape_of %4 : tensor<?x2x?x?xf32> -> tensor<4xindex>
  %theirs = shape.shape_of %6 : tensor<?x2x?x1xf32> -> tensor<4xindex>
  %both = shape.broadcast %ours, %theirs : tensor<4xindex>, tensor<4xindex> -> tensor<4xindex>
  %7 = stablehlo.dynamic_broadcast_in_dim %4, %both, dims = [0, 1, 2, 3] : (tensor<?x2x?x?xf32>, tensor<4xindex>) -> tensor<?x2x?x?xf32>
  %8 = stablehlo.dynamic_broadcast_in_dim %6, %both, dims = [0, 1, 2, 3] : (tensor<?x2x?x1xf32>, tensor<4xindex>) -> tensor<?x2x?x?xf32>
  %9 = stablehlo.divide %7, %8 : tensor<?x2x?x?xf32>
  %flat_square = tensor.from_elements %bh, %t, %t : tensor<3xindex>
  %10 = stablehlo.dynamic_reshape %9, %flat_square : (tensor<?x2x?x?xf32>, tensor<3xindex>) -> tensor<?x?x?xf32>
  %11 = stablehlo.dynamic_reshape %v, %flat : (tensor<?x2x?x3xf32>, tensor<3xindex>) -> tensor<?x?x3xf32>
  %12 = stablehlo.dot_general %10, %11, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<?x?x?xf32>, tensor<?x?x3xf32>) -> tensor<?x?x3xf32>
  %shape = shape.shape_of %q : tensor<?x2x?x3xf32> -> tensor<4xindex>
  %13 = stablehlo.dynamic_reshape %12, %shape : (tensor<?x?x3xf32>, tensor<4xindex>) -> tensor<?x2x?x3xf32>
  return %13 : tensor<?x2x?x3xf32>
}

// -----

// The broadcast may repeat one row, so the result's shape does not follow from that of x.
// CHECK-LABEL: func.func @may_expand
// CHECK: %[[SPREAD:.*]] = stablehlo.dynamic_broadcast_in_dim %arg0
// CHECK: composite "hlo_opt.silu" %[[SPREAD]]
func.func @may_expand(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %shape = shape.shape_of %y : tensor<?xf32> -> tensor<1xindex>
  %0 = stablehlo.dynamic_broadcast_in_dim %x, %shape, dims = [0] : (tensor<?xf32>, tensor<1xindex>) -> tensor<?xf32>
  %1 = stablehlo.logistic %0 : tensor<?xf32>
  %2 = stablehlo.multiply %0, %1 : tensor<?xf32>
  return %2 : tensor<?xf32>
}

// -----

// The reshape swaps the extents, so the divisors belong to other rows.
// CHECK-LABEL: func.func @other_rows
// CHECK-NOT: stablehlo.composite
func.func @other_rows(%x: tensor<?x?x3xf32>) -> tensor<?x?x3xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %n = tensor.dim %x, %c0 : tensor<?x?x3xf32>
  %m = tensor.dim %x, %c1 : tensor<?x?x3xf32>
  %swapped = tensor.from_elements %m, %n, %c1 : tensor<3xindex>
  %shape = shape.shape_of %x : tensor<?x?x3xf32> -> tensor<3xindex>
  %0 = stablehlo.exponential %x : tensor<?x?x3xf32>
  %1 = stablehlo.reduce(%0 init: %zero) applies stablehlo.add across dimensions = [2] : (tensor<?x?x3xf32>, tensor<f32>) -> tensor<?x?xf32>
  %2 = stablehlo.dynamic_reshape %1, %swapped : (tensor<?x?xf32>, tensor<3xindex>) -> tensor<?x?x1xf32>
  %3 = stablehlo.dynamic_broadcast_in_dim %2, %shape, dims = [1, 0, 2] : (tensor<?x?x1xf32>, tensor<3xindex>) -> tensor<?x?x3xf32>
  %4 = stablehlo.divide %0, %3 : tensor<?x?x3xf32>
  return %4 : tensor<?x?x3xf32>
}
