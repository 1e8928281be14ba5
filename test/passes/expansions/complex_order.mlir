// RUN: hlo-opt %s --pipeline='expand{target=iree}' | FileCheck %s

// CHECK-LABEL: @maximum(
// CHECK-NOT: stablehlo.maximum{{ }}
// CHECK: stablehlo.select
// CHECK-NOT: stablehlo.maximum{{ }}
func.func @maximum(%x: tensor<8xcomplex<f32>>, %y: tensor<8xcomplex<f32>>) -> tensor<8xcomplex<f32>> {
  %0 = stablehlo.maximum %x, %y : tensor<8xcomplex<f32>>
  return %0 : tensor<8xcomplex<f32>>
}

// CHECK-LABEL: @minimum(
// CHECK-NOT: stablehlo.minimum{{ }}
// CHECK: stablehlo.select
// CHECK-NOT: stablehlo.minimum{{ }}
func.func @minimum(%x: tensor<8xcomplex<f32>>, %y: tensor<8xcomplex<f32>>) -> tensor<8xcomplex<f32>> {
  %0 = stablehlo.minimum %x, %y : tensor<8xcomplex<f32>>
  return %0 : tensor<8xcomplex<f32>>
}

// CHECK-LABEL: @clamp(
// CHECK-NOT: stablehlo.clamp{{ }}
// CHECK: stablehlo.select
// CHECK-NOT: stablehlo.clamp{{ }}
func.func @clamp(%x: tensor<complex<f32>>, %y: tensor<8xcomplex<f32>>, %z: tensor<complex<f32>>) -> tensor<8xcomplex<f32>> {
  %0 = stablehlo.clamp %x, %y, %z : (tensor<complex<f32>>, tensor<8xcomplex<f32>>, tensor<complex<f32>>) -> tensor<8xcomplex<f32>>
  return %0 : tensor<8xcomplex<f32>>
}

// CHECK-LABEL: @equal(
// CHECK: %0 = stablehlo.compare
// CHECK-NEXT: return %0
func.func @equal(%x: tensor<8xcomplex<f32>>, %y: tensor<8xcomplex<f32>>) -> tensor<8xi1> {
  %0 = stablehlo.compare EQ, %x, %y : (tensor<8xcomplex<f32>>, tensor<8xcomplex<f32>>) -> tensor<8xi1>
  return %0 : tensor<8xi1>
}

// CHECK-LABEL: @real(
// CHECK: %0 = stablehlo.maximum
// CHECK-NEXT: return %0
func.func @real(%x: tensor<8xf32>, %y: tensor<8xf32>) -> tensor<8xf32> {
  %0 = stablehlo.maximum %x, %y : tensor<8xf32>
  return %0 : tensor<8xf32>
}
