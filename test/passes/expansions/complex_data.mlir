// RUN: hlo-opt %s --expand=target=iree | FileCheck %s

// CHECK-LABEL: @complex_constant(
// CHECK: stablehlo.complex
func.func @complex_constant() -> tensor<3xcomplex<f64>> {
  %0 = stablehlo.constant dense<(1.0, 2.0)> : tensor<3xcomplex<f64>>
  return %0 : tensor<3xcomplex<f64>>
}

// CHECK-LABEL: @small_constant(
// CHECK-NOT: stablehlo.complex
func.func @small_constant() -> tensor<complex<f32>> {
  %0 = stablehlo.constant dense<(1.0, 2.0)> : tensor<complex<f32>>
  return %0 : tensor<complex<f32>>
}

// CHECK-LABEL: @complex_reduction(
// CHECK: -> (tensor<4xf64>, tensor<4xf64>)
func.func @complex_reduction(%x: tensor<4xcomplex<f64>>, %y: tensor<complex<f64>>) -> tensor<4xcomplex<f64>> {
  %0 = "stablehlo.reduce_window"(%x, %y) <{window_dimensions = array<i64: 2>,
    padding = dense<[[1, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<complex<f64>>, %b: tensor<complex<f64>>):
    %c = stablehlo.add %a, %b : tensor<complex<f64>>
    stablehlo.return %c : tensor<complex<f64>>
  }) : (tensor<4xcomplex<f64>>, tensor<complex<f64>>) -> tensor<4xcomplex<f64>>
  return %0 : tensor<4xcomplex<f64>>
}

// CHECK-LABEL: @real_reduction(
// CHECK-NOT: stablehlo.imag
func.func @real_reduction(%x: tensor<4xf32>, %y: tensor<f32>) -> tensor<4xf32> {
  %0 = "stablehlo.reduce_window"(%x, %y) <{window_dimensions = array<i64: 2>,
    padding = dense<[[1, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @complex_contraction(
// CHECK-COUNT-4: dot_general
func.func @complex_contraction(%x: tensor<2x4x2xcomplex<f32>>, %y: tensor<2x4x2xcomplex<f32>>) -> tensor<4x2x2xcomplex<f64>> {
  %0 = stablehlo.dot_general %x, %y, batching_dims = [1] x [1], contracting_dims = [2] x [0]
    : (tensor<2x4x2xcomplex<f32>>, tensor<2x4x2xcomplex<f32>>) -> tensor<4x2x2xcomplex<f64>>
  return %0 : tensor<4x2x2xcomplex<f64>>
}

// CHECK-LABEL: @real_contraction(
// CHECK-NEXT: dot_general
// CHECK-NEXT: return
func.func @real_contraction(%x: tensor<2x4x2xf32>, %y: tensor<2x4x2xf32>) -> tensor<4x2x2xf64> {
  %0 = stablehlo.dot_general %x, %y, batching_dims = [1] x [1], contracting_dims = [2] x [0]
    : (tensor<2x4x2xf32>, tensor<2x4x2xf32>) -> tensor<4x2x2xf64>
  return %0 : tensor<4x2x2xf64>
}
