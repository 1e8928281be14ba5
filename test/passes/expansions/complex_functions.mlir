// RUN: hlo-opt %s --pipeline='expand{target=iree}' | FileCheck %s
// UNCHECKED: at infinities, a part may be NaN for one and not the other. See test_elementwise.py

// CHECK-LABEL: @abs(
// CHECK-NOT: stablehlo.abs {{.*}}complex
// CHECK: stablehlo.imag
// CHECK-NOT: stablehlo.abs {{.*}}complex
func.func @abs(%x: tensor<8xcomplex<f64>>) -> tensor<8xf64> {
  %0 = stablehlo.abs %x : (tensor<8xcomplex<f64>>) -> tensor<8xf64>
  return %0 : tensor<8xf64>
}

// CHECK-LABEL: @divide(
// CHECK-NOT: stablehlo.divide {{.*}}complex
// CHECK: stablehlo.imag
// CHECK-NOT: stablehlo.divide {{.*}}complex
func.func @divide(%x: tensor<8xcomplex<f64>>, %y: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %0 = stablehlo.divide %x, %y : tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}

// CHECK-LABEL: @power(
// CHECK-NOT: stablehlo.power {{.*}}complex
// CHECK: stablehlo.imag
// CHECK-NOT: stablehlo.power {{.*}}complex
func.func @power(%x: tensor<8xcomplex<f64>>, %y: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %0 = stablehlo.power %x, %y : tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}

// CHECK-LABEL: @atan2(
// CHECK-NOT: stablehlo.atan2 {{.*}}complex
// CHECK: stablehlo.imag
// CHECK-NOT: stablehlo.atan2 {{.*}}complex
func.func @atan2(%x: tensor<8xcomplex<f64>>, %y: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %0 = stablehlo.atan2 %x, %y : tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}

// CHECK-LABEL: @exponential(
// CHECK-NOT: stablehlo.exponential {{.*}}complex
// CHECK: stablehlo.imag
// CHECK-NOT: stablehlo.exponential {{.*}}complex
func.func @exponential(%x: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %0 = stablehlo.exponential %x : tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}

// CHECK-LABEL: @exponential_minus_one(
// CHECK-NOT: stablehlo.exponential_minus_one {{.*}}complex
// CHECK: stablehlo.imag
// CHECK-NOT: stablehlo.exponential_minus_one {{.*}}complex
func.func @exponential_minus_one(%x: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %0 = stablehlo.exponential_minus_one %x : tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}

// CHECK-LABEL: @logistic(
// CHECK-NOT: stablehlo.logistic {{.*}}complex
// CHECK: stablehlo.imag
// CHECK-NOT: stablehlo.logistic {{.*}}complex
func.func @logistic(%x: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %0 = stablehlo.logistic %x : tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}

// CHECK-LABEL: @log(
// CHECK-NOT: stablehlo.log {{.*}}complex
// CHECK: stablehlo.imag
// CHECK-NOT: stablehlo.log {{.*}}complex
func.func @log(%x: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %0 = stablehlo.log %x : tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}

// CHECK-LABEL: @log_plus_one(
// CHECK-NOT: stablehlo.log_plus_one {{.*}}complex
// CHECK: stablehlo.imag
// CHECK-NOT: stablehlo.log_plus_one {{.*}}complex
func.func @log_plus_one(%x: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %0 = stablehlo.log_plus_one %x : tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}

// CHECK-LABEL: @sqrt(
// CHECK-NOT: stablehlo.sqrt {{.*}}complex
// CHECK: stablehlo.imag
// CHECK-NOT: stablehlo.sqrt {{.*}}complex
func.func @sqrt(%x: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %0 = stablehlo.sqrt %x : tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}

// CHECK-LABEL: @rsqrt(
// CHECK-NOT: stablehlo.rsqrt {{.*}}complex
// CHECK: stablehlo.imag
// CHECK-NOT: stablehlo.rsqrt {{.*}}complex
func.func @rsqrt(%x: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %0 = stablehlo.rsqrt %x : tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}

// CHECK-LABEL: @cbrt(
// CHECK-NOT: stablehlo.cbrt {{.*}}complex
// CHECK: stablehlo.imag
// CHECK-NOT: stablehlo.cbrt {{.*}}complex
func.func @cbrt(%x: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %0 = stablehlo.cbrt %x : tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}

// CHECK-LABEL: @sine(
// CHECK-NOT: stablehlo.sine {{.*}}complex
// CHECK: stablehlo.imag
// CHECK-NOT: stablehlo.sine {{.*}}complex
func.func @sine(%x: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %0 = stablehlo.sine %x : tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}

// CHECK-LABEL: @cosine(
// CHECK-NOT: stablehlo.cosine {{.*}}complex
// CHECK: stablehlo.imag
// CHECK-NOT: stablehlo.cosine {{.*}}complex
func.func @cosine(%x: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %0 = stablehlo.cosine %x : tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}

// CHECK-LABEL: @tan(
// CHECK-NOT: stablehlo.tan {{.*}}complex
// CHECK: stablehlo.imag
// CHECK-NOT: stablehlo.tan {{.*}}complex
func.func @tan(%x: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %0 = stablehlo.tan %x : tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}

// CHECK-LABEL: @tanh(
// CHECK-NOT: stablehlo.tanh {{.*}}complex
// CHECK: stablehlo.imag
// CHECK-NOT: stablehlo.tanh {{.*}}complex
func.func @tanh(%x: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %0 = stablehlo.tanh %x : tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}

// CHECK-LABEL: @multiply(
// CHECK: %0 = stablehlo.multiply
// CHECK-NEXT: return %0
func.func @multiply(%x: tensor<8xcomplex<f64>>, %y: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %0 = stablehlo.multiply %x, %y : tensor<8xcomplex<f64>>
  return %0 : tensor<8xcomplex<f64>>
}

// CHECK-LABEL: @real_sqrt(
// CHECK: %0 = stablehlo.sqrt
// CHECK-NEXT: return %0
func.func @real_sqrt(%x: tensor<8xf64>) -> tensor<8xf64> {
  %0 = stablehlo.sqrt %x : tensor<8xf64>
  return %0 : tensor<8xf64>
}

// CHECK-LABEL: @real_divide(
// CHECK: %0 = stablehlo.divide
// CHECK-NEXT: return %0
func.func @real_divide(%x: tensor<8xf64>, %y: tensor<8xf64>) -> tensor<8xf64> {
  %0 = stablehlo.divide %x, %y : tensor<8xf64>
  return %0 : tensor<8xf64>
}
