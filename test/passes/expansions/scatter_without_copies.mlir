// A key-value cache is updated where it lies.
// RUN: hlo-opt %s --pipeline='expand{target=iree},check-target{target=iree}' | FileCheck %s

// CHECK-LABEL: @one_position
// CHECK-NOT: stablehlo.scatter
// CHECK: stablehlo.dynamic_update_slice %arg0
func.func @one_position(%x: tensor<2x4x3xf32>, %i: tensor<1xi32>, %u: tensor<2x3xf32>) -> tensor<2x4x3xf32> {
  %0 = "stablehlo.scatter"(%x, %i, %u) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0, 1], inserted_window_dims = [1], scatter_dims_to_operand_dims = [1], index_vector_dim = 0>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %b : tensor<f32>
  }) : (tensor<2x4x3xf32>, tensor<1xi32>, tensor<2x3xf32>) -> tensor<2x4x3xf32>
  return %0 : tensor<2x4x3xf32>
}

// CHECK-LABEL: @several_positions
// CHECK-NOT: stablehlo.transpose %arg0
// CHECK-NOT: stablehlo.concatenate
// CHECK: (tensor<18x3xf32>, tensor<4x1xi32>, tensor<4x3xf32>)
func.func @several_positions(%x: tensor<2x9x3xf32>, %i: tensor<2x1xi32>, %u: tensor<2x2x3xf32>) -> tensor<2x9x3xf32> {
  %0 = "stablehlo.scatter"(%x, %i, %u) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0, 2], inserted_window_dims = [1], scatter_dims_to_operand_dims = [1], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %b : tensor<f32>
  }) : (tensor<2x9x3xf32>, tensor<2x1xi32>, tensor<2x2x3xf32>) -> tensor<2x9x3xf32>
  return %0 : tensor<2x9x3xf32>
}

// CHECK-LABEL: @a_sum_gets_minus_zero
// CHECK: dense<-0.0
// CHECK: "stablehlo.scatter"(%arg0
func.func @a_sum_gets_minus_zero(%x: tensor<4x3xf32>, %i: tensor<3x1xi32>, %u: tensor<3x3xf32>) -> tensor<4x3xf32> {
  %0 = "stablehlo.scatter"(%x, %i, %u) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) : (tensor<4x3xf32>, tensor<3x1xi32>, tensor<3x3xf32>) -> tensor<4x3xf32>
  return %0 : tensor<4x3xf32>
}

// CHECK-LABEL: @rows_that_are_counted_at_run_time
// CHECK: hlo_opt.in_bounds
func.func @rows_that_are_counted_at_run_time(%x: tensor<?x3xf32>, %i: tensor<2x1xi32>, %u: tensor<2x3xf32>) -> tensor<?x3xf32> {
  %0 = "stablehlo.scatter"(%x, %i, %u) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.maximum %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) : (tensor<?x3xf32>, tensor<2x1xi32>, tensor<2x3xf32>) -> tensor<?x3xf32>
  return %0 : tensor<?x3xf32>
}
