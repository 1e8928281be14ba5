// RUN: hlo-opt %s -p optimize | FileCheck %s
// UNCHECKED: no engine runs bounded tensors or elided weights

!integers = tensor<?xi32, #stablehlo.bounds<8>>
!floats = tensor<?xf32, #stablehlo.bounds<8>>
!complexes = tensor<?xcomplex<f32>, #stablehlo.bounds<8>>

// CHECK-LABEL: @range_of_bounded
// CHECK: stablehlo.maximum
func.func @range_of_bounded(%x: !integers, %i: tensor<i32>, %y: tensor<2xi32>) -> tensor<2xi32> {
  %0 = stablehlo.dynamic_slice %x, %i, sizes = [2] : (!integers, tensor<i32>) -> tensor<2xi32>
  %1 = stablehlo.maximum %0, %y : tensor<2xi32>
  return %1 : tensor<2xi32>
}

// CHECK-LABEL: @bounded_plus_zero
// CHECK: stablehlo.add
func.func @bounded_plus_zero(%x: !floats) -> tensor<2xf32> {
  %0 = stablehlo.convert %x : (!floats) -> tensor<2xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<2xf32>
  %1 = stablehlo.add %0, %zero : tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: @imag_of_bounded
// CHECK: stablehlo.imag
func.func @imag_of_bounded(%x: !complexes) -> tensor<2xf32> {
  %0 = stablehlo.convert %x : (!complexes) -> tensor<2xcomplex<f32>>
  %1 = stablehlo.imag %0 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// CHECK-LABEL: @broadcast_of_bounded
// CHECK: stablehlo.reverse %0
// CHECK: stablehlo.concatenate %0, %0
// CHECK: stablehlo.clamp %0, %arg1, %arg2
func.func @broadcast_of_bounded(%x: !floats, %y: tensor<2x2xf32>, %high: tensor<f32>) -> (tensor<2x2xf32>, tensor<4x2xf32>, tensor<2x2xf32>) {
  %0 = stablehlo.broadcast_in_dim %x, dims = [0] : (!floats) -> tensor<2x2xf32>
  %1 = stablehlo.reverse %0, dims = [0] : tensor<2x2xf32>
  %2 = stablehlo.concatenate %0, %0, dim = 0 : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<4x2xf32>
  %3 = stablehlo.clamp %0, %y, %high : (tensor<2x2xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
  return %1, %2, %3 : tensor<2x2xf32>, tensor<4x2xf32>, tensor<2x2xf32>
}

// CHECK-LABEL: @elided_weights_differ
// CHECK: stablehlo.subtract
func.func @elided_weights_differ() -> tensor<4xi32> {
  %a = stablehlo.constant dense_resource<__elided__> : tensor<4xi32>
  %b = stablehlo.constant dense_resource<__elided__> : tensor<4xi32>
  %0 = stablehlo.subtract %a, %b : tensor<4xi32>
  return %0 : tensor<4xi32>
}
