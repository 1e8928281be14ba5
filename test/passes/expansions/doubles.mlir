// RUN: hlo-opt %s --pipeline='expand{target=iree}' --rtol=1e-14 | FileCheck %s

// CHECK-LABEL: @sine(
// CHECK-NOT: stablehlo.sine{{ }}
// CHECK: stablehlo.round_nearest_even
// CHECK-NOT: stablehlo.sine{{ }}
func.func @sine(%x: tensor<8xf64>) -> tensor<8xf64> {
  %0 = stablehlo.sine %x : tensor<8xf64>
  return %0 : tensor<8xf64>
}

// CHECK-LABEL: @cosine(
// CHECK-NOT: stablehlo.cosine{{ }}
// CHECK: stablehlo.round_nearest_even
// CHECK-NOT: stablehlo.cosine{{ }}
func.func @cosine(%x: tensor<8xf64>) -> tensor<8xf64> {
  %0 = stablehlo.cosine %x : tensor<8xf64>
  return %0 : tensor<8xf64>
}

// CHECK-LABEL: @dynamic_tan(
// CHECK-NOT: stablehlo.tan{{ }}
// CHECK: stablehlo.divide
// CHECK-NOT: stablehlo.tan{{ }}
func.func @dynamic_tan(%x: tensor<?xf64>) -> tensor<?xf64> {
  %0 = stablehlo.tan %x : tensor<?xf64>
  return %0 : tensor<?xf64>
}

// CHECK-LABEL: @tanh(
// CHECK-NOT: stablehlo.tanh{{ }}
// CHECK: stablehlo.exponential
// CHECK-NOT: stablehlo.tanh{{ }}
func.func @tanh(%x: tensor<8xf64>) -> tensor<8xf64> {
  %0 = stablehlo.tanh %x : tensor<8xf64>
  return %0 : tensor<8xf64>
}

// CHECK-LABEL: @atan2(
// CHECK-NOT: stablehlo.atan2{{ }}
// CHECK: stablehlo.divide
// CHECK-NOT: stablehlo.atan2{{ }}
func.func @atan2(%x: tensor<8xf64>, %y: tensor<8xf64>) -> tensor<8xf64> {
  %0 = stablehlo.atan2 %x, %y : tensor<8xf64>
  return %0 : tensor<8xf64>
}

// CHECK-LABEL: @cbrt(
// CHECK-NOT: stablehlo.cbrt{{ }}
// CHECK: stablehlo.log
// CHECK-NOT: stablehlo.cbrt{{ }}
func.func @cbrt(%x: tensor<8xf64>) -> tensor<8xf64> {
  %0 = stablehlo.cbrt %x : tensor<8xf64>
  return %0 : tensor<8xf64>
}

// CHECK-LABEL: @remainder(
// CHECK: stablehlo.remainder {{.*}} tensor<8xi64>
// CHECK-NOT: stablehlo.remainder {{.*}}xf64>
func.func @remainder(%x: tensor<8xf64>, %y: tensor<8xf64>) -> tensor<8xf64> {
  %0 = stablehlo.remainder %x, %y : tensor<8xf64>
  return %0 : tensor<8xf64>
}

// CHECK-LABEL: @expm1(
// CHECK-NOT: stablehlo.exponential_minus_one{{ }}
// CHECK: stablehlo.exponential
// CHECK-NOT: stablehlo.exponential_minus_one{{ }}
func.func @expm1(%x: tensor<8xf64>) -> tensor<8xf64> {
  %0 = stablehlo.exponential_minus_one %x : tensor<8xf64>
  return %0 : tensor<8xf64>
}

// CHECK-LABEL: @log1p(
// CHECK-NOT: stablehlo.log_plus_one{{ }}
// CHECK: stablehlo.log
// CHECK-NOT: stablehlo.log_plus_one{{ }}
func.func @log1p(%x: tensor<8xf64>) -> tensor<8xf64> {
  %0 = stablehlo.log_plus_one %x : tensor<8xf64>
  return %0 : tensor<8xf64>
}

// CHECK-LABEL: @log1p_with_an_accuracy(
// CHECK-NOT: stablehlo.log_plus_one
// CHECK: stablehlo.log
func.func @log1p_with_an_accuracy(%x: tensor<8xf64>) -> tensor<8xf64> {
  %0 = stablehlo.log_plus_one %x {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<DEFAULT>>} : tensor<8xf64>
  return %0 : tensor<8xf64>
}

// CHECK-LABEL: @exponential(
// CHECK: %0 = stablehlo.exponential
// CHECK-NEXT: return %0
func.func @exponential(%x: tensor<8xf64>) -> tensor<8xf64> {
  %0 = stablehlo.exponential %x : tensor<8xf64>
  return %0 : tensor<8xf64>
}

// CHECK-LABEL: @single_tanh(
// CHECK: %0 = stablehlo.tanh
// CHECK-NEXT: return %0
func.func @single_tanh(%x: tensor<8xf32>) -> tensor<8xf32> {
  %0 = stablehlo.tanh %x : tensor<8xf32>
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: @single_expm1(
// CHECK: %0 = stablehlo.exponential_minus_one
// CHECK-NEXT: return %0
func.func @single_expm1(%x: tensor<8xf32>) -> tensor<8xf32> {
  %0 = stablehlo.exponential_minus_one %x : tensor<8xf32>
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: @single_log1p(
// CHECK: %0 = stablehlo.log_plus_one
// CHECK-NEXT: return %0
func.func @single_log1p(%x: tensor<8xf32>) -> tensor<8xf32> {
  %0 = stablehlo.log_plus_one %x : tensor<8xf32>
  return %0 : tensor<8xf32>
}
