// RUN: hlo-opt %s --simplify='only=convolutions' | FileCheck %s

// CHECK-LABEL: @transposes
// CHECK-NEXT: stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, 0, f]x[0, i, o]->[0, b, f]
// CHECK-NEXT: return
func.func @transposes(%x: tensor<2x5x3xf32>, %w: tensor<2x3x6xf32>) -> tensor<4x2x6xf32> {
  %a = stablehlo.transpose %x, dims = [0, 2, 1] : (tensor<2x5x3xf32>) -> tensor<2x3x5xf32>
  %b = stablehlo.transpose %w, dims = [2, 1, 0] : (tensor<2x3x6xf32>) -> tensor<6x3x2xf32>
  %c = stablehlo.convolution(%a, %b) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x3x5xf32>, tensor<6x3x2xf32>) -> tensor<2x6x4xf32>
  %t = stablehlo.transpose %c, dims = [2, 0, 1] : (tensor<2x6x4xf32>) -> tensor<4x2x6xf32>
  return %t : tensor<4x2x6xf32>
}
