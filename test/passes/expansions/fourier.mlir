// RUN: hlo-opt %s --pipeline='expand{target=iree}' | FileCheck %s

// CHECK-LABEL: @two_dimensions
// CHECK-NEXT: RFFT, length = [8]
// CHECK-NEXT: stablehlo.transpose
// CHECK-NEXT:  FFT, length = [4]
func.func @two_dimensions(%a: tensor<4x8xf32>) -> tensor<4x5xcomplex<f32>> {
  %0 = stablehlo.fft %a, type = RFFT, length = [4, 8] : (tensor<4x8xf32>) -> tensor<4x5xcomplex<f32>>
  return %0 : tensor<4x5xcomplex<f32>>
}

// CHECK-LABEL: @length_six
// CHECK-NOT: stablehlo.fft
// CHECK: stablehlo.dot_general
func.func @length_six(%a: tensor<4xcomplex<f32>>) -> tensor<6xf32> {
  %0 = stablehlo.fft %a, type = IRFFT, length = [6] : (tensor<4xcomplex<f32>>) -> tensor<6xf32>
  return %0 : tensor<6xf32>
}

// CHECK-LABEL: @double
// CHECK-NOT: stablehlo.fft
// CHECK: stablehlo.dot_general
func.func @double(%a: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %0 = stablehlo.fft %a, type = FFT, length = [8] : (tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}

// CHECK-LABEL: @taken
// CHECK-NEXT: stablehlo.fft %arg0
func.func @taken(%a: tensor<8xcomplex<f32>>) -> tensor<8xcomplex<f32>> {
  %0 = stablehlo.fft %a, type = FFT, length = [8] : (tensor<8xcomplex<f32>>) -> tensor<8xcomplex<f32>>
  return %0 : tensor<8xcomplex<f32>>
}

// CHECK-LABEL: @too_long_for_a_matrix
// CHECK-NEXT: stablehlo.fft %arg0
func.func @too_long_for_a_matrix(%a: tensor<5000xcomplex<f32>>) -> tensor<5000xcomplex<f32>> {
  %0 = stablehlo.fft %a, type = FFT, length = [5000] : (tensor<5000xcomplex<f32>>) -> tensor<5000xcomplex<f32>>
  return %0 : tensor<5000xcomplex<f32>>
}
