// RUN: hlo-opt %s --expand=target=xla | FileCheck %s

// CHECK-LABEL: @reduce_over_no_dimensions(
// CHECK-NOT: reduce
// CHECK: maximum {{.*}} : tensor<4xi32>
func.func @reduce_over_no_dimensions(%x: tensor<4xi32>, %y: tensor<i32>) -> tensor<4xi32> {
  %0 = "stablehlo.reduce"(%x, %y) <{dimensions = array<i64>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.maximum %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// CHECK-LABEL: @reduce_over_unit_dimensions(
// CHECK-NOT: stablehlo.reduce
// CHECK: maximum {{.*}} : tensor<4xi32>
func.func @reduce_over_unit_dimensions(%x: tensor<4x1xi32>, %y: tensor<i32>) -> tensor<4xi32> {
  %0 = "stablehlo.reduce"(%x, %y) <{dimensions = array<i64: 1>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.maximum %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) : (tensor<4x1xi32>, tensor<i32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// CHECK-LABEL: @two_elements(
// CHECK-NEXT: stablehlo.reduce
func.func @two_elements(%x: tensor<4x2xi32>, %y: tensor<i32>) -> tensor<4xi32> {
  %0 = "stablehlo.reduce"(%x, %y) <{dimensions = array<i64: 1>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.maximum %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) : (tensor<4x2xi32>, tensor<i32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// CHECK-LABEL: @neutral_init(
// CHECK: stablehlo.reduce
func.func @neutral_init(%x: tensor<4xi32>, %y: tensor<i32>) -> tensor<4xi32> {
  %low = stablehlo.constant dense<-2147483648> : tensor<i32>
  %0 = "stablehlo.reduce"(%x, %low) <{dimensions = array<i64>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.maximum %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// CHECK-LABEL: @mixed_float_reduction(
// CHECK: (tensor<3xf32>, tensor<3xf32>, tensor<f32>, tensor<f32>)
func.func @mixed_float_reduction(%x: tensor<3xf32>, %y: tensor<3xf16>, %i: tensor<f32>, %j: tensor<f16>) -> (tensor<f32>, tensor<f16>) {
  %0:2 = stablehlo.reduce(%x init: %i), (%y init: %j) across dimensions = [0]
    : (tensor<3xf32>, tensor<3xf16>, tensor<f32>, tensor<f16>) -> (tensor<f32>, tensor<f16>)
    reducer(%a: tensor<f32>, %b: tensor<f32>) (%c: tensor<f16>, %d: tensor<f16>) {
    %high = stablehlo.maximum %a, %b : tensor<f32>
    %low = stablehlo.minimum %c, %d : tensor<f16>
    stablehlo.return %high, %low : tensor<f32>, tensor<f16>
}
  return %0#0, %0#1 : tensor<f32>, tensor<f16>
}

// CHECK-LABEL: @float_and_integer(
// CHECK-NOT: convert
func.func @float_and_integer(%x: tensor<3xf32>, %y: tensor<3xi16>, %i: tensor<f32>, %j: tensor<i16>) -> (tensor<f32>, tensor<i16>) {
  %0:2 = stablehlo.reduce(%x init: %i), (%y init: %j) across dimensions = [0]
    : (tensor<3xf32>, tensor<3xi16>, tensor<f32>, tensor<i16>) -> (tensor<f32>, tensor<i16>)
    reducer(%a: tensor<f32>, %b: tensor<f32>) (%c: tensor<i16>, %d: tensor<i16>) {
    %high = stablehlo.maximum %a, %b : tensor<f32>
    %low = stablehlo.minimum %c, %d : tensor<i16>
    stablehlo.return %high, %low : tensor<f32>, tensor<i16>
}
  return %0#0, %0#1 : tensor<f32>, tensor<i16>
}

// CHECK-LABEL: @sub_byte_promotion(
// CHECK-NEXT: convert
func.func @sub_byte_promotion(%x: tensor<1x4x2xi4>, %y: tensor<2x2x2xi4>) -> tensor<1x3x2xi16> {
  %0 = stablehlo.convolution(%x, %y) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
    window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
    : (tensor<1x4x2xi4>, tensor<2x2x2xi4>) -> tensor<1x3x2xi16>
  return %0 : tensor<1x3x2xi16>
}

// CHECK-LABEL: @not_promoted(
// CHECK-NEXT: convolution
func.func @not_promoted(%x: tensor<1x4x2xi4>, %y: tensor<2x2x2xi4>) -> tensor<1x3x2xi4> {
  %0 = stablehlo.convolution(%x, %y) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
    window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
    : (tensor<1x4x2xi4>, tensor<2x2x2xi4>) -> tensor<1x3x2xi4>
  return %0 : tensor<1x3x2xi4>
}

// CHECK-LABEL: @scatter_of_one_input_twice(
// CHECK: optimization_barrier
func.func @scatter_of_one_input_twice(%x: tensor<3xi32>, %u: tensor<2xi32>, %v: tensor<2xi32>) -> (tensor<3xi32>, tensor<3xi32>) {
  %i = stablehlo.constant dense<[[0], [1]]> : tensor<2x1xi32>
  %0:2 = "stablehlo.scatter"(%x, %x, %i, %u, %v) <{scatter_dimension_numbers = #stablehlo.scatter<
    inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
    stablehlo.return %c, %d : tensor<i32>, tensor<i32>
  }) : (tensor<3xi32>, tensor<3xi32>, tensor<2x1xi32>, tensor<2xi32>, tensor<2xi32>)
    -> (tensor<3xi32>, tensor<3xi32>)
  return %0#0, %0#1 : tensor<3xi32>, tensor<3xi32>
}

// CHECK-LABEL: @two_inputs(
// CHECK-NOT: optimization_barrier
func.func @two_inputs(%x: tensor<3xi32>, %y: tensor<3xi32>, %u: tensor<2xi32>, %v: tensor<2xi32>) -> (tensor<3xi32>, tensor<3xi32>) {
  %i = stablehlo.constant dense<[[0], [1]]> : tensor<2x1xi32>
  %0:2 = "stablehlo.scatter"(%x, %y, %i, %u, %v) <{scatter_dimension_numbers = #stablehlo.scatter<
    inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
    stablehlo.return %c, %d : tensor<i32>, tensor<i32>
  }) : (tensor<3xi32>, tensor<3xi32>, tensor<2x1xi32>, tensor<2xi32>, tensor<2xi32>)
    -> (tensor<3xi32>, tensor<3xi32>)
  return %0#0, %0#1 : tensor<3xi32>, tensor<3xi32>
}
