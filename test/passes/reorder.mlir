// RUN: hlo-opt %s --split-input-file --reorder-elementwise | FileCheck %s

// CHECK-LABEL: @through_every_kind_of_view
// CHECK-NEXT: stablehlo.negate %arg0 : tensor<6xf32>
// CHECK-NEXT: stablehlo.abs %0 : tensor<6xf32>
// CHECK-NEXT: stablehlo.reshape %1
// CHECK-NEXT: stablehlo.transpose %2
// CHECK-NEXT: stablehlo.broadcast %3
// CHECK-NEXT: stablehlo.broadcast_in_dim %4
// CHECK-NEXT: return %5
func.func @through_every_kind_of_view(%x: tensor<6xf32>) -> tensor<2x3x2x2xf32> {
  %0 = stablehlo.reshape %x : (tensor<6xf32>) -> tensor<2x3xf32>
  %1 = stablehlo.transpose %0, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %2 = stablehlo.negate %1 : tensor<3x2xf32>
  %3 = stablehlo.broadcast %2, sizes = [2] : (tensor<3x2xf32>) -> tensor<2x3x2xf32>
  %4 = stablehlo.broadcast_in_dim %3, dims = [0, 1, 3] : (tensor<2x3x2xf32>) -> tensor<2x3x2x2xf32>
  %5 = stablehlo.abs %4 : tensor<2x3x2x2xf32>
  return %5 : tensor<2x3x2x2xf32>
}

// CHECK-LABEL: @element_type_changes
// CHECK-NEXT: stablehlo.abs %arg0 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
// CHECK-NEXT: stablehlo.convert %0 : (tensor<4xf32>) -> tensor<4xf16>
// CHECK-NEXT: stablehlo.is_finite %1 : (tensor<4xf16>) -> tensor<4xi1>
// CHECK-NEXT: stablehlo.reshape %2 : (tensor<4xi1>) -> tensor<2x2xi1>
func.func @element_type_changes(%x: tensor<4xcomplex<f32>>) -> tensor<2x2xi1> {
  %0 = stablehlo.reshape %x : (tensor<4xcomplex<f32>>) -> tensor<2x2xcomplex<f32>>
  %1 = stablehlo.abs %0 : (tensor<2x2xcomplex<f32>>) -> tensor<2x2xf32>
  %2 = stablehlo.convert %1 : (tensor<2x2xf32>) -> tensor<2x2xf16>
  %3 = stablehlo.is_finite %2 : (tensor<2x2xf16>) -> tensor<2x2xi1>
  return %3 : tensor<2x2xi1>
}

// CHECK-LABEL: @attributes_move_too
// CHECK-NEXT: stablehlo.reduce_precision %arg0, format = e5m2
func.func @attributes_move_too(%x: tensor<4xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.reshape %x : (tensor<4xf32>) -> tensor<2x2xf32>
  %1 = stablehlo.reduce_precision %0, format = e5m2 : tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// CHECK-LABEL: @only_a_bitcast_that_keeps_the_width
// CHECK-NEXT: stablehlo.bitcast_convert %arg0 : (tensor<4xf32>) -> tensor<4xi32>
// CHECK-NEXT: stablehlo.reshape
// CHECK-NEXT: stablehlo.bitcast_convert %1 : (tensor<2x2xi32>) -> tensor<2x2x2xi16>
// CHECK-NEXT: stablehlo.transpose
// CHECK-NEXT: stablehlo.bitcast_convert %3 : (tensor<2x2x2xi16>) -> tensor<2x2xi32>
func.func @only_a_bitcast_that_keeps_the_width(%x: tensor<4xf32>) -> tensor<2x2xi32> {
  %0 = stablehlo.reshape %x : (tensor<4xf32>) -> tensor<2x2xf32>
  %1 = stablehlo.bitcast_convert %0 : (tensor<2x2xf32>) -> tensor<2x2xi32>
  %2 = stablehlo.bitcast_convert %1 : (tensor<2x2xi32>) -> tensor<2x2x2xi16>
  %3 = stablehlo.transpose %2, dims = [2, 1, 0] : (tensor<2x2x2xi16>) -> tensor<2x2x2xi16>
  %4 = stablehlo.bitcast_convert %3 : (tensor<2x2x2xi16>) -> tensor<2x2xi32>
  return %4 : tensor<2x2xi32>
}

// CHECK-LABEL: @stops_at_a_second_user
// CHECK-NEXT: %0 = stablehlo.reshape %arg0
// CHECK-NEXT: %1 = stablehlo.negate %0
// CHECK-NEXT: %2 = stablehlo.transpose %1
// CHECK-NEXT: return %2, %0
func.func @stops_at_a_second_user(%x: tensor<4xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %0 = stablehlo.reshape %x : (tensor<4xf32>) -> tensor<2x2xf32>
  %1 = stablehlo.transpose %0, dims = [1, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = stablehlo.negate %1 : tensor<2x2xf32>
  return %2, %0 : tensor<2x2xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: @a_view_stays_out_of_a_region
// CHECK-NEXT: %0 = stablehlo.reshape %arg0
// CHECK-NEXT: stablehlo.case
// CHECK-NEXT: stablehlo.negate %0
func.func @a_view_stays_out_of_a_region(%x: tensor<4xf32>, %i: tensor<i32>) -> tensor<2x2xf32> {
  %0 = stablehlo.reshape %x : (tensor<4xf32>) -> tensor<2x2xf32>
  %1 = "stablehlo.case"(%i) ({
    %2 = stablehlo.negate %0 : tensor<2x2xf32>
    stablehlo.return %2 : tensor<2x2xf32>
  }) : (tensor<i32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// CHECK-LABEL: @an_empty_result_costs_nothing
// CHECK-NEXT: stablehlo.broadcast_in_dim %arg0
func.func @an_empty_result_costs_nothing(%x: tensor<4xf32>) -> tensor<0x4xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<4xf32>) -> tensor<0x4xf32>
  %1 = stablehlo.negate %0 : tensor<0x4xf32>
  return %1 : tensor<0x4xf32>
}

// CHECK-LABEL: @a_sharding_stays_on_its_shape
// CHECK-NEXT: stablehlo.reshape %arg0
// CHECK-NEXT: stablehlo.negate %0 {mhlo.sharding = "{replicated}"}
func.func @a_sharding_stays_on_its_shape(%x: tensor<4xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.reshape %x : (tensor<4xf32>) -> tensor<2x2xf32>
  %1 = stablehlo.negate %0 {mhlo.sharding = "{replicated}"} : tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// -----

// CHECK-LABEL: @chlo
// CHECK-NEXT: chlo.erf %arg0
func.func @chlo(%x: tensor<4xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.reshape %x : (tensor<4xf32>) -> tensor<2x2xf32>
  %1 = chlo.erf %0 : tensor<2x2xf32> -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// -----

// CHECK-LABEL: @dynamic
// CHECK-NEXT: stablehlo.negate %arg0 : tensor<?x3xf32>
func.func @dynamic(%x: tensor<?x3xf32>) -> tensor<3x?xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<?x3xf32>) -> tensor<3x?xf32>
  %1 = stablehlo.negate %0 : tensor<3x?xf32>
  return %1 : tensor<3x?xf32>
}

// -----

// CHECK-LABEL: @per_tensor_quantisation
// CHECK-NEXT: stablehlo.uniform_quantize %arg0
// CHECK-NEXT: stablehlo.uniform_dequantize
// CHECK-NEXT: stablehlo.reshape
func.func @per_tensor_quantisation(%x: tensor<4xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.reshape %x : (tensor<4xf32>) -> tensor<2x2xf32>
  %1 = stablehlo.uniform_quantize %0 : (tensor<2x2xf32>) -> tensor<2x2x!quant.uniform<i8:f32, 0.1:3>>
  %2 = stablehlo.uniform_dequantize %1 : (tensor<2x2x!quant.uniform<i8:f32, 0.1:3>>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}

// -----

// UNCHECKED: per-axis quantisation cannot be lowered for an engine to run.

!rows = tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>
!columns = tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 2.0}>>

// CHECK-LABEL: @per_axis_quantisation
// CHECK-NEXT: stablehlo.reshape
// CHECK-NEXT: stablehlo.uniform_quantize
// CHECK-NEXT: stablehlo.transpose
// CHECK-NEXT: stablehlo.uniform_dequantize
func.func @per_axis_quantisation(%x: tensor<4xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.reshape %x : (tensor<4xf32>) -> tensor<2x2xf32>
  %1 = stablehlo.uniform_quantize %0 : (tensor<2x2xf32>) -> !rows
  %2 = stablehlo.transpose %1, dims = [1, 0] : (!rows) -> !columns
  %3 = stablehlo.uniform_dequantize %2 : (!columns) -> tensor<2x2xf32>
  return %3 : tensor<2x2xf32>
}
