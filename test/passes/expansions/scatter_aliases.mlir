// RUN: hlo-opt %s --pipeline='expand{target=iree},check-target{target=iree}' | FileCheck %s

// CHECK-LABEL: @updates_are_the_input
// CHECK: %[[COPY:.*]] = stablehlo.select
// CHECK: "stablehlo.scatter"(%[[COPY]], %{{.*}}, %arg0)
func.func @updates_are_the_input(%x: tensor<4x2xi32>) -> tensor<4x2xi32> {
  %i = stablehlo.constant dense<[[3], [0], [1], [2]]> : tensor<4x1xi32>
  %0 = "stablehlo.scatter"(%x, %i, %x) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<4x2xi32>, tensor<4x1xi32>, tensor<4x2xi32>) -> tensor<4x2xi32>
  return %0 : tensor<4x2xi32>
}

// CHECK-LABEL: @other_updates
// CHECK: "stablehlo.scatter"(%arg0, %{{.*}}, %arg1)
func.func @other_updates(%x: tensor<4x2xi32>, %u: tensor<4x2xi32>) -> tensor<4x2xi32> {
  %i = stablehlo.constant dense<[[3], [0], [1], [2]]> : tensor<4x1xi32>
  %0 = "stablehlo.scatter"(%x, %i, %u) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<4x2xi32>, tensor<4x1xi32>, tensor<4x2xi32>) -> tensor<4x2xi32>
  return %0 : tensor<4x2xi32>
}
