// RUN: hlo-opt %s --split-input-file --verify-diagnostics --precompile=target=iree | FileCheck %s
// RUN: hlo-opt %s --split-input-file --precompile=target=iree --input-shape=3 | FileCheck %s --check-prefix=SIZED
// RUN: not hlo-opt %s --split-input-file --refine-shapes --input-shape=6 2>&1 | FileCheck %s --check-prefix=OVER

// UNCHECKED: no engine runs bounded tensors.
// CHECK-LABEL: @elementwise
// CHECK-NEXT: stablehlo.tanh {{.*}}bounds<5>
// SIZED-LABEL: @elementwise(%arg0: tensor<3xf32>) -> tensor<3xf32>
// OVER: error: arg0 is tensor<?xf32, #stablehlo.bounds<5>>, so it cannot be tensor<6xf32>
!rows = tensor<?xf32, #stablehlo.bounds<5>>
func.func @elementwise(%x: !rows) -> !rows {
  %0 = stablehlo.tanh %x : !rows
  return %0 : !rows
}

// -----

// UNCHECKED: no engine runs bounded tensors.
// SIZED-LABEL: @reshaped(%arg0: tensor<3x4xf32>) -> tensor<7x3x2x2xf32>
!flat = tensor<?x4xf32, #stablehlo.bounds<5, ?>>
!split = tensor<?x2x2xf32, #stablehlo.bounds<5, ?, ?>>
!wide = tensor<7x?x2x2xf32, #stablehlo.bounds<?, 5, ?, ?>>
func.func @reshaped(%x: !flat) -> !wide {
  // expected-error @+1 {{(form 'bounded-shape') (2 places); give the sizes to precompile with --input-shape}}
  %0 = stablehlo.reshape %x : (!flat) -> !split
  // expected-note @+1 {{also here}}
  %1 = stablehlo.broadcast_in_dim %0, dims = [1, 2, 3] : (!split) -> !wide
  return %1 : !wide
}

// -----

// The forms of these ops read shapes, which a bounded type does not have.
// UNCHECKED: no engine runs bounded tensors.
// SIZED-LABEL: @pooled(%arg0: tensor<3x4xf32>) -> tensor<3x2xf32>
!in = tensor<?x4xf32, #stablehlo.bounds<5, ?>>
!out = tensor<?x2xf32, #stablehlo.bounds<5, ?>>
func.func @pooled(%x: !in) -> !out {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  // expected-error @+1 {{(form 'bounded-shape')}}
  %0 = "stablehlo.reduce_window"(%x, %zero) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {window_dimensions = array<i64: 1, 2>, window_strides = array<i64: 1, 2>} : (!in, tensor<f32>) -> !out
  return %0 : !out
}
