// RUN: hlo-opt %s --split-input-file --group-reduction-dimensions | FileCheck %s --check-prefixes=CHECK,GROUP,COLUMNS
// RUN: hlo-opt %s --split-input-file --group-reduction-dimensions='prefer-columns-reductions=false' | FileCheck %s --check-prefixes=CHECK,GROUP,ROWS
// RUN: hlo-opt %s --split-input-file --canonicalize-reduction | FileCheck %s --check-prefixes=CHECK,MATRIX,ROWS
// RUN: hlo-opt %s --split-input-file --hlo-canonicalize-reduction | FileCheck %s --check-prefixes=CHECK,MATRIX,ROWS

// CHECK-LABEL: @a_matrix_stays
// CHECK-NEXT: stablehlo.constant
// CHECK-NEXT: stablehlo.reduce(%arg0
// CHECK-NEXT: return
func.func @a_matrix_stays(%x: tensor<2x3xi32>) -> tensor<3xi32> {
  %init = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [0] : (tensor<2x3xi32>, tensor<i32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// CHECK-LABEL: @trailing_dimensions_merge
// CHECK-NOT: stablehlo.transpose
// CHECK: dimensions = [1] : (tensor<6x20xi32>,
// CHECK-NEXT: (tensor<6xi32>) -> tensor<2x3xi32>
func.func @trailing_dimensions_merge(%x: tensor<2x3x4x5xi32>) -> tensor<2x3xi32> {
  %init = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [3, 2] : (tensor<2x3x4x5xi32>, tensor<i32>) -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

// CHECK-LABEL: @leading_dimensions_merge
// CHECK-NOT: stablehlo.transpose
// CHECK: dimensions = [0] : (tensor<6x4xi32>,
func.func @leading_dimensions_merge(%x: tensor<2x3x4xi32>) -> tensor<4xi32> {
  %init = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [0, 1] : (tensor<2x3x4xi32>, tensor<i32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// CHECK-LABEL: @unit_dimensions_go
// CHECK-NOT: stablehlo.transpose
// CHECK: dimensions = [1] : (tensor<6x4xi32>,
func.func @unit_dimensions_go(%x: tensor<2x1x3x1x4xi32>) -> tensor<2x3x1xi32> {
  %init = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [1, 4] : (tensor<2x1x3x1x4xi32>, tensor<i32>) -> tensor<2x3x1xi32>
  return %0 : tensor<2x3x1xi32>
}

// CHECK-LABEL: @middle_dimension
// COLUMNS: stablehlo.transpose %arg0, dims = [1, 0, 2]
// COLUMNS: dimensions = [0] : (tensor<3x8xi32>,
// ROWS: stablehlo.transpose %arg0, dims = [0, 2, 1]
// ROWS: dimensions = [1] : (tensor<8x3xi32>,
func.func @middle_dimension(%x: tensor<2x3x4xi32>) -> tensor<2x4xi32> {
  %init = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [1] : (tensor<2x3x4xi32>, tensor<i32>) -> tensor<2x4xi32>
  return %0 : tensor<2x4xi32>
}

// CHECK-LABEL: @scattered_dimensions
// COLUMNS: dims = [0, 2, 1, 3]
// COLUMNS: dimensions = [0] : (tensor<8x15xi32>,
// ROWS: dims = [1, 3, 0, 2]
// ROWS: dimensions = [1] : (tensor<15x8xi32>,
func.func @scattered_dimensions(%x: tensor<2x3x4x5xi32>) -> tensor<3x5xi32> {
  %init = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [0, 2] : (tensor<2x3x4x5xi32>, tensor<i32>) -> tensor<3x5xi32>
  return %0 : tensor<3x5xi32>
}

// CHECK-LABEL: @everything
// GROUP: dimensions = [0] : (tensor<24xi32>,
// MATRIX: dimensions = [0] : (tensor<24x1xi32>,
func.func @everything(%x: tensor<2x3x4xi32>) -> tensor<i32> {
  %init = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [0, 1, 2] : (tensor<2x3x4xi32>, tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}

// CHECK-LABEL: @a_vector
// GROUP: stablehlo.reduce(%arg0
// MATRIX: dimensions = [0] : (tensor<4x1xi32>,
func.func @a_vector(%x: tensor<4xi32>) -> tensor<i32> {
  %init = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [0] : (tensor<4xi32>, tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}

// CHECK-LABEL: @all_units_still_meet_the_init
// GROUP: dimensions = [0] : (tensor<1xi32>,
// MATRIX: dimensions = [1] : (tensor<1x1xi32>,
func.func @all_units_still_meet_the_init(%x: tensor<1x1x1xi32>) -> tensor<1x1xi32> {
  %init = stablehlo.constant dense<10> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.maximum across dimensions = [1] : (tensor<1x1x1xi32>, tensor<i32>) -> tensor<1x1xi32>
  return %0 : tensor<1x1xi32>
}

// CHECK-LABEL: @no_dimension_still_meets_the_init
// COLUMNS: dimensions = [0] : (tensor<1x6xi32>,
// ROWS: dimensions = [1] : (tensor<6x1xi32>,
func.func @no_dimension_still_meets_the_init(%x: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %init = stablehlo.constant dense<10> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.maximum across dimensions = [] : (tensor<2x3xi32>, tensor<i32>) -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

// CHECK-LABEL: @a_scalar
// GROUP: dimensions = [0] : (tensor<1xi32>,
// MATRIX: dimensions = [0] : (tensor<1x1xi32>,
func.func @a_scalar(%x: tensor<i32>) -> tensor<i32> {
  %init = stablehlo.constant dense<10> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.maximum across dimensions = [] : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}

// CHECK-LABEL: @a_sharding_goes_to_the_result
// CHECK: stablehlo.reduce
// CHECK-NEXT: {mhlo.sharding = "{replicated}"} : (tensor<6xi32>) -> tensor<2x3xi32>
func.func @a_sharding_goes_to_the_result(%x: tensor<2x3x4xi32>) -> tensor<2x3xi32> {
  %init = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [2] {mhlo.sharding = "{replicated}"} : (tensor<2x3x4xi32>, tensor<i32>) -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

// CHECK-LABEL: @argmax
// CHECK: dimensions = [1] : (tensor<6x4xi32>, tensor<6x4xi32>,
// CHECK: stablehlo.compare
// CHECK: stablehlo.reshape %{{.*}}#1 : (tensor<6xi32>) -> tensor<2x3xi32>
func.func @argmax(%x: tensor<2x3x4xi32>, %init: tensor<i32>) -> tensor<2x3xi32> {
  %index = stablehlo.iota dim = 2 : tensor<2x3x4xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %0:2 = stablehlo.reduce(%x init: %init), (%index init: %zero) across dimensions = [2] : (tensor<2x3x4xi32>, tensor<2x3x4xi32>, tensor<i32>, tensor<i32>) -> (tensor<2x3xi32>, tensor<2x3xi32>)
    reducer(%a: tensor<i32>, %b: tensor<i32>) (%i: tensor<i32>, %j: tensor<i32>) {
    %wins = stablehlo.compare GE, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %value = stablehlo.maximum %a, %b : tensor<i32>
    %place = stablehlo.select %wins, %i, %j : tensor<i1>, tensor<i32>
    stablehlo.return %value, %place : tensor<i32>, tensor<i32>
  }
  return %0#1 : tensor<2x3xi32>
}

// -----

// CHECK-LABEL: @promotion
// CHECK: dimensions = [1] : (tensor<6x4xi8>, tensor<i8>) -> tensor<6xi32>
// CHECK: (tensor<6xi32>) -> tensor<2x3xi32>
func.func @promotion(%x: tensor<2x3x4xi8>) -> tensor<2x3xi32> {
  %init = stablehlo.constant dense<0> : tensor<i8>
  %0 = stablehlo.reduce(%x init: %init) across dimensions = [2] : (tensor<2x3x4xi8>, tensor<i8>) -> tensor<2x3xi32>
    reducer(%a: tensor<i32>, %b: tensor<i32>) {
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %sum : tensor<i32>
  }
  return %0 : tensor<2x3xi32>
}

// -----

// CHECK-LABEL: @empty_reduced_dimension
// CHECK: dimensions = [1] : (tensor<6x0xi32>,
func.func @empty_reduced_dimension(%x: tensor<2x3x0xi32>) -> tensor<2x3xi32> {
  %init = stablehlo.constant dense<10> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.maximum across dimensions = [2] : (tensor<2x3x0xi32>, tensor<i32>) -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

// CHECK-LABEL: @empty_kept_dimension
// CHECK: dimensions = [1] : (tensor<0x3xi32>,
func.func @empty_kept_dimension(%x: tensor<2x0x3xi32>) -> tensor<2x0xi32> {
  %init = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [2] : (tensor<2x0x3xi32>, tensor<i32>) -> tensor<2x0xi32>
  return %0 : tensor<2x0xi32>
}

// -----

// CHECK-LABEL: @dynamic_kept_dimension
// CHECK: stablehlo.dynamic_reshape
// CHECK: dimensions = [1] : (tensor<?x4xi32>,
// CHECK: stablehlo.dynamic_reshape {{.*}} -> tensor<?x3xi32>
func.func @dynamic_kept_dimension(%x: tensor<?x3x4xi32>) -> tensor<?x3xi32> {
  %init = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [2] : (tensor<?x3x4xi32>, tensor<i32>) -> tensor<?x3xi32>
  return %0 : tensor<?x3xi32>
}

// CHECK-LABEL: @dynamic_middle_dimension
// COLUMNS: dimensions = [0] : (tensor<?x?xi32>,
// ROWS: dimensions = [1] : (tensor<?x?xi32>,
// CHECK: stablehlo.dynamic_reshape {{.*}} -> tensor<?x4xi32>
func.func @dynamic_middle_dimension(%x: tensor<?x?x4xi32>) -> tensor<?x4xi32> {
  %init = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [1] : (tensor<?x?x4xi32>, tensor<i32>) -> tensor<?x4xi32>
  return %0 : tensor<?x4xi32>
}

// CHECK-LABEL: @operands_that_know_different_extents_stay
// CHECK-NEXT: stablehlo.reduce(%arg0
func.func @operands_that_know_different_extents_stay(%x: tensor<?x3x4xi32>, %y: tensor<2x3x4xi32>, %init: tensor<i32>) -> tensor<2x3xi32> {
  %0:2 = stablehlo.reduce(%x init: %init), (%y init: %init) across dimensions = [2] : (tensor<?x3x4xi32>, tensor<2x3x4xi32>, tensor<i32>, tensor<i32>) -> (tensor<2x3xi32>, tensor<2x3xi32>)
    reducer(%a: tensor<i32>, %b: tensor<i32>) (%c: tensor<i32>, %d: tensor<i32>) {
    %high = stablehlo.maximum %a, %b : tensor<i32>
    %low = stablehlo.minimum %c, %d : tensor<i32>
    stablehlo.return %high, %low : tensor<i32>, tensor<i32>
  }
  return %0#1 : tensor<2x3xi32>
}
