// RUN: hlo-opt %s --optimize='max-growth=8' --fast-math | FileCheck %s
// RUN: hlo-opt %s --optimize='max-growth=8' | FileCheck %s --check-prefix=EXACT

// CHECK-LABEL: @scaled(
// CHECK-NEXT: constant dense<{{\[\[}}2.000000e+00, 6.000000e+00], [6.000000e+00, 1.200000e+01]]>
// CHECK-NEXT: dot_general
// CHECK-NEXT: return
// EXACT: dense_resource<weight>
// EXACT: multiply
func.func @scaled(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %w = stablehlo.constant dense_resource<weight> : tensor<2x2xf32>
  %gain = stablehlo.constant dense<[2.0, 3.0]> : tensor<2xf32>
  %gains = stablehlo.broadcast_in_dim %gain, dims = [1] : (tensor<2xf32>) -> tensor<3x2xf32>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<3x2xf32>, tensor<2x2xf32>) -> tensor<3x2xf32>
  %z = stablehlo.multiply %y, %gains : tensor<3x2xf32>
  return %z : tensor<3x2xf32>
}

{-# dialect_resources: {builtin: {weight: "0x040000000000803F000000400000404000008040"}} #-}
