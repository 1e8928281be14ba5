// RUN: hlo-opt %s --split-input-file --verify-diagnostics --legalize-constants --expand=target=%S/Inputs/literals.toml | FileCheck %s
// RUN: hlo-opt %s --split-input-file --legalize-constants --expand | FileCheck %s --check-prefix=KEPT

// CHECK-LABEL: @constants
// CHECK-NEXT: stablehlo.constant dense<[1, 2]>
// CHECK-NEXT: stablehlo.constant dense<(1.000000e+00,2.000000e+00)>
// CHECK-NEXT: stablehlo.constant dense<[1.000000e+00, 2.000000e+00]>
// CHECK-NOT: dialect_resources
// KEPT: stablehlo.constant dense_resource<weights>
// KEPT: weights: "0x040000000000803F00000040"
func.func @constants() -> (tensor<2xi64>, tensor<complex<f32>>, tensor<2xf32>) {
  %0 = arith.constant dense<[1, 2]> : tensor<2xi64>
  %1 = chlo.constant dense<(1.0, 2.0)> : tensor<complex<f32>>
  %2 = arith.constant dense_resource<weights> : tensor<2xf32>
  return %0, %1, %2 : tensor<2xi64>, tensor<complex<f32>>, tensor<2xf32>
}

{-# dialect_resources: {builtin: {weights: "0x040000000000803F00000040"}} #-}

// -----

func.func @elided() -> tensor<2xf32> {
  // expected-error @+1 {{the file lacks the values of dense_resource<__elided__>}}
  %0 = stablehlo.constant dense_resource<__elided__> : tensor<2xf32>
  return %0 : tensor<2xf32>
}
