// RUN: hlo-opt %s --pipeline='expand{target=iree},check-target{target=iree}' | FileCheck %s

// CHECK-LABEL: @long_dot
// CHECK: stablehlo.dot_general %arg0, %arg1, {{.*}} -> tensor<2x2xf32>
// CHECK-NEXT: stablehlo.convert {{.*}} -> tensor<2x2xbf16>
func.func @long_dot(%x: tensor<2x17xbf16>, %y: tensor<17x2xbf16>) -> tensor<2x2xbf16> {
  %0 = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : (tensor<2x17xbf16>, tensor<17x2xbf16>) -> tensor<2x2xbf16>
  return %0 : tensor<2x2xbf16>
}

// CHECK-LABEL: @short_dot
// CHECK-NEXT: stablehlo.dot_general {{.*}} -> tensor<2x2xbf16>
func.func @short_dot(%x: tensor<2x16xbf16>, %y: tensor<16x2xbf16>) -> tensor<2x2xbf16> {
  %0 = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : (tensor<2x16xbf16>, tensor<16x2xbf16>) -> tensor<2x2xbf16>
  return %0 : tensor<2x2xbf16>
}

// CHECK-LABEL: @sum_and_maximum
// CHECK: applies stablehlo.add {{.*}} -> tensor<2xf32>
// CHECK: applies stablehlo.maximum {{.*}} -> tensor<2xf16>
func.func @sum_and_maximum(%x: tensor<2x20xf16>) -> (tensor<2xf16>, tensor<2xf16>) {
  %zero = stablehlo.constant dense<0.0> : tensor<f16>
  %0 = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<2x20xf16>, tensor<f16>) -> tensor<2xf16>
  %1 = stablehlo.reduce(%x init: %zero) applies stablehlo.maximum across dimensions = [1] : (tensor<2x20xf16>, tensor<f16>) -> tensor<2xf16>
  return %0, %1 : tensor<2xf16>, tensor<2xf16>
}

// CHECK-LABEL: @convolution
// CHECK: stablehlo.convolution{{.*}} -> tensor<1x2x2xf32>
func.func @convolution(%x: tensor<1x4x6xf16>, %k: tensor<3x6x2xf16>) -> tensor<1x2x2xf16> {
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x6xf16>, tensor<3x6x2xf16>) -> tensor<1x2x2xf16>
  return %0 : tensor<1x2x2xf16>
}
