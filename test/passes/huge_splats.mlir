// RUN: hlo-opt %s --optimize --stats | FileCheck %s
// UNCHECKED: no engine can hold these tensors.

// NumPy cannot describe these even as splats, so they pass through.
!long = tensor<4611686018427387904xf32>
!square = tensor<3000000000x3000000000xi32>
!deep = tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32>

// CHECK-LABEL: @given
// CHECK-COUNT-2: stablehlo.add
func.func @given() -> (!long, !deep) {
  %a = stablehlo.constant dense<1.0> : !long
  %b = stablehlo.constant dense<1.0> : !deep
  %0 = stablehlo.add %a, %a : !long
  %1 = stablehlo.add %b, %b : !deep
  return %0, %1 : !long, !deep
}

// CHECK-LABEL: @made_by_rules
// CHECK: stablehlo.broadcast_in_dim
// CHECK: stablehlo.subtract
func.func @made_by_rules(%x: !square) -> (!square, !square) {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0 = stablehlo.broadcast_in_dim %one, dims = [] : (tensor<i32>) -> !square
  %1 = stablehlo.subtract %x, %x : !square
  return %0, %1 : !square, !square
}

// Here only the terms to add up are too many.
!wide = tensor<536870912x536870912xf32>
!pooled = tensor<268435457x268435457xf32>

// CHECK-LABEL: @many_terms
// CHECK: stablehlo.dot_general
// CHECK: stablehlo.reduce_window
func.func @many_terms() -> (!wide, !pooled) {
  %a = stablehlo.constant dense<3.0> : !wide
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.dot_general %a, %a, contracting_dims = [1] x [0] : (!wide, !wide) -> !wide
  %1 = "stablehlo.reduce_window"(%a, %zero) ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %sum = stablehlo.add %x, %y : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {window_dimensions = array<i64: 268435456, 268435456>} : (!wide, tensor<f32>) -> !pooled
  return %0, %1 : !wide, !pooled
}
