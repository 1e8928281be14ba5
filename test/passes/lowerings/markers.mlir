// RUN: hlo-opt %s --lower-custom-calls=target=iree 2>&1 | FileCheck %s
// RUN: hlo-opt %s --lower-custom-calls | FileCheck %s --check-prefix=KEPT

// CHECK: warning: the target does not take @shape_assertion
// CHECK: warning: the target does not take @Sharding
// CHECK-NOT: warning: the target does not take @Sharding
// CHECK: warning: the target does not take @annotate_device_placement
// CHECK: func.func @main
// CHECK-NEXT: return %arg0
// KEPT-COUNT-5: custom_call
func.func @main(%x: tensor<4xf32>, %y: tensor<?xf32>) -> tensor<4xf32> {
  %n = stablehlo.get_dimension_size %y, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %holds = stablehlo.compare GE, %n, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
  stablehlo.custom_call @shape_assertion(%holds) {api_version = 2 : i32, error_message = "empty", has_side_effect = true} : (tensor<i1>) -> ()
  %0 = stablehlo.custom_call @Sharding(%x) {mhlo.sharding = "{replicated}"} : (tensor<4xf32>) -> tensor<4xf32>
  %1 = stablehlo.custom_call @Sharding(%0) {mhlo.sharding = "{replicated}"} : (tensor<4xf32>) -> tensor<4xf32>
  %2 = stablehlo.custom_call @annotate_device_placement(%1) {has_side_effect = true, mhlo.frontend_attributes = {_xla_buffer_placement = "device"}} : (tensor<4xf32>) -> tensor<4xf32>
  %3 = stablehlo.custom_call @mark_tensor(%2) {backend_config = "{\22name\22: \22block\22}"} : (tensor<4xf32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}
