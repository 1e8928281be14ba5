// RUN: hlo-opt %s --expand=target=iree | FileCheck %s

// CHECK-LABEL: @f8_convert(
// CHECK-NEXT: -> tensor<6xf32>
// CHECK-NEXT: -> tensor<6xf16>
func.func @f8_convert(%x: tensor<6xf8E5M2>) -> tensor<6xf16> {
  %0 = "stablehlo.convert"(%x) : (tensor<6xf8E5M2>) -> tensor<6xf16>
  return %0 : tensor<6xf16>
}

// CHECK-LABEL: @f8_negative_nan(
// CHECK: select
func.func @f8_negative_nan(%x: tensor<2xf8E4M3FN>) -> tensor<2xf32> {
  %0 = "stablehlo.convert"(%x) : (tensor<2xf8E4M3FN>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @to_f32(
// CHECK-NEXT: convert
// CHECK-NEXT: return
func.func @to_f32(%x: tensor<2xf8E5M2>) -> tensor<2xf32> {
  %0 = "stablehlo.convert"(%x) : (tensor<2xf8E5M2>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @f8_arithmetic(
// CHECK: sqrt {{.*}} : tensor<4xf32>
func.func @f8_arithmetic(%x: tensor<4xf8E5M2>) -> tensor<4xf8E5M2> {
  %0 = "stablehlo.sqrt"(%x) : (tensor<4xf8E5M2>) -> tensor<4xf8E5M2>
  return %0 : tensor<4xf8E5M2>
}

// CHECK-LABEL: @wider(
// CHECK-NEXT: sqrt %arg0
func.func @wider(%x: tensor<4xf16>) -> tensor<4xf16> {
  %0 = "stablehlo.sqrt"(%x) : (tensor<4xf16>) -> tensor<4xf16>
  return %0 : tensor<4xf16>
}

// CHECK-LABEL: @f8_contraction(
// CHECK: optimization_barrier
func.func @f8_contraction(%x: tensor<2x3xf8E4M3FN>, %y: tensor<3x2xf8E4M3FN>) -> tensor<2x2xf16> {
  %0 = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : (tensor<2x3xf8E4M3FN>, tensor<3x2xf8E4M3FN>) -> tensor<2x2xf16>
  return %0 : tensor<2x2xf16>
}

// CHECK-LABEL: @into_f32(
// CHECK-NEXT: dot_general
func.func @into_f32(%x: tensor<2x3xf8E4M3FN>, %y: tensor<3x2xf8E4M3FN>) -> tensor<2x2xf32> {
  %0 = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : (tensor<2x3xf8E4M3FN>, tensor<3x2xf8E4M3FN>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// CHECK-LABEL: @sine_of_negative(
// CHECK: stablehlo.sign
// CHECK: stablehlo.sine
func.func @sine_of_negative(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.sine %x : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @sine_of_positive(
// CHECK-NOT: stablehlo.sign
func.func @sine_of_positive(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = stablehlo.abs %x : tensor<2xf32>
  %0 = stablehlo.sine %y : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @empty(
// CHECK-NEXT: stablehlo.convert %arg0
func.func @empty(%x: tensor<0xf8E4M3FN>) -> tensor<0xf32> {
  %0 = stablehlo.convert %x : (tensor<0xf8E4M3FN>) -> tensor<0xf32>
  return %0 : tensor<0xf32>
}

// CHECK-LABEL: @subnormal_numbers_stay
// CHECK: stablehlo.reduce_precision {{.*}} format = e8m10 : tensor<8xf32>
func.func @subnormal_numbers_stay(%x: tensor<8xf8E5M2>) -> tensor<8xf8E5M2> {
  %0 = stablehlo.reduce_precision %x, format = e5m10 : tensor<8xf8E5M2>
  return %0 : tensor<8xf8E5M2>
}
