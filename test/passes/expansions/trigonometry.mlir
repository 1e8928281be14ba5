// RUN: hlo-opt %s --expand=target=%S/Inputs/trigonometry.toml --rtol=1e-6 | FileCheck %s

// CHECK-LABEL: @sine(
// CHECK-NOT: stablehlo.sine{{ }}
// CHECK: stablehlo.round_nearest_even
// CHECK-NOT: stablehlo.sine{{ }}
func.func @sine(%x: tensor<8xf32>) -> tensor<8xf32> {
  %0 = stablehlo.sine %x : tensor<8xf32>
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: @dynamic_cosine(
// CHECK-NOT: stablehlo.cosine{{ }}
// CHECK: stablehlo.round_nearest_even
// CHECK-NOT: stablehlo.cosine{{ }}
func.func @dynamic_cosine(%x: tensor<?xbf16>) -> tensor<?xbf16> {
  %0 = stablehlo.cosine %x : tensor<?xbf16>
  return %0 : tensor<?xbf16>
}

// CHECK-LABEL: @scalar_tan(
// CHECK-NOT: stablehlo.tan{{ }}
// CHECK: stablehlo.divide
// CHECK-NOT: stablehlo.tan{{ }}
func.func @scalar_tan(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.tan %x : tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: @atan2(
// CHECK-NOT: stablehlo.atan2{{ }}
// CHECK: stablehlo.divide
// CHECK-NOT: stablehlo.atan2{{ }}
func.func @atan2(%x: tensor<8xf32>, %y: tensor<8xf32>) -> tensor<8xf32> {
  %0 = stablehlo.atan2 %x, %y : tensor<8xf32>
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: @half_sine(
// CHECK: stablehlo.sine
func.func @half_sine(%x: tensor<8xf16>) -> tensor<8xf16> {
  %0 = stablehlo.sine %x : tensor<8xf16>
  return %0 : tensor<8xf16>
}
