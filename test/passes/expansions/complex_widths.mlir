// RUN: hlo-opt %s --pipeline='expand{target=iree}' | FileCheck %s
// UNCHECKED: XLA crashes on the original; test_expansions.py compares with NumPy

// CHECK-LABEL: @narrower
// CHECK: (tensor<3x2xf64>) -> tensor<3x2x2xf32>
func.func @narrower(%a: tensor<3xcomplex<f64>>) -> tensor<3x2xcomplex<f32>> {
  %0 = stablehlo.bitcast_convert %a : (tensor<3xcomplex<f64>>) -> tensor<3x2xcomplex<f32>>
  return %0 : tensor<3x2xcomplex<f32>>
}

// CHECK-LABEL: @wider
// CHECK: (tensor<3x2x2xf32>) -> tensor<3x2xf64>
func.func @wider(%a: tensor<3x2xcomplex<f32>>) -> tensor<3xcomplex<f64>> {
  %0 = stablehlo.bitcast_convert %a : (tensor<3x2xcomplex<f32>>) -> tensor<3xcomplex<f64>>
  return %0 : tensor<3xcomplex<f64>>
}
