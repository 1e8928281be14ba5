// RUN: hlo-opt %s --split-input-file --lower-custom-calls | FileCheck %s

// CHECK-LABEL: @two_passes_in_f32
// CHECK: %[[X:.*]] = stablehlo.convert %arg0 : (tensor<2x6xbf16>) -> tensor<2x6xf32>
// CHECK: stablehlo.reduce(%[[X]] init: {{.*}}) applies stablehlo.add across dimensions = [1]
// CHECK: %[[D:.*]] = stablehlo.subtract %[[X]],
// CHECK: %[[SQUARE:.*]] = stablehlo.multiply %[[D]], %[[D]]
// CHECK: stablehlo.reduce(%[[SQUARE]] init: {{.*}}) applies stablehlo.add across dimensions = [1]
// CHECK: stablehlo.rsqrt
// CHECK: stablehlo.broadcast_in_dim %arg1, dims = [1]
// CHECK: stablehlo.broadcast_in_dim %arg2, dims = [1]
// CHECK: %[[Y:.*]] = stablehlo.convert {{.*}} -> tensor<2x6xbf16>
// CHECK-NEXT: return %[[Y]]
func.func @two_passes_in_f32(%x: tensor<2x6xbf16>, %scale: tensor<6xf32>, %offset: tensor<6xf32>) -> tensor<2x6xbf16> {
  %0 = stablehlo.custom_call @layer_norm(%x, %scale, %offset) : (tensor<2x6xbf16>, tensor<6xf32>, tensor<6xf32>) -> tensor<2x6xbf16>
  return %0 : tensor<2x6xbf16>
}

// -----

// CHECK-LABEL: @count_at_run_time
// CHECK: stablehlo.multiply %arg0, %arg0
// CHECK: stablehlo.get_dimension_size {{.*}}, dim = 1
// CHECK: stablehlo.convert {{.*}} : (tensor<i64>) -> tensor<f32>
// CHECK: stablehlo.rsqrt
func.func @count_at_run_time(%x: tensor<2x?xf32>) -> tensor<2x?xf32> {
  %0 = stablehlo.custom_call @rms_norm(%x) : (tensor<2x?xf32>) -> tensor<2x?xf32>
  return %0 : tensor<2x?xf32>
}

// -----

// CHECK-LABEL: @annotations_survive
// CHECK: stablehlo.rsqrt {{.*}}mhlo.frontend_attributes = {group = "a"}
// CHECK: %[[Y:.*]] = stablehlo.multiply {{.*}}mhlo.frontend_attributes = {group = "a"}, mhlo.sharding = "{replicated}"
// CHECK-NEXT: return %[[Y]]
func.func @annotations_survive(%x: tensor<2x6xf32>) -> tensor<2x6xf32> {
  %0 = stablehlo.custom_call @layer_norm(%x) {mhlo.frontend_attributes = {group = "a"}, mhlo.sharding = "{replicated}", mhlo.backend_config = {axis = 0}, backend_config = "", operand_layouts = [dense<[1, 0]> : tensor<2xindex>], result_layouts = [dense<[1, 0]> : tensor<2xindex>]} : (tensor<2x6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

// UNCHECKED: no engine knows the side effect
// CHECK-LABEL: @left_alone
// CHECK-NEXT: stablehlo.custom_call @layer_norm
// CHECK-NEXT: stablehlo.custom_call @group_norm
func.func @left_alone(%x: tensor<6xf32>) -> tensor<6xf32> {
  %0 = stablehlo.custom_call @layer_norm(%x) {has_side_effect = true} : (tensor<6xf32>) -> tensor<6xf32>
  %1 = stablehlo.custom_call @group_norm(%0) {backend_config = "{not JSON"} : (tensor<6xf32>) -> tensor<6xf32>
  return %1 : tensor<6xf32>
}
