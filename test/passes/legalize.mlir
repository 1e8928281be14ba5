// RUN: hlo-opt %s --verify-diagnostics --legalize=target=%S/lowerings/Inputs/literals.toml | FileCheck %s

// CHECK-LABEL: @main(%arg0: tensor<?xf32>)
// CHECK-NEXT: stablehlo.composite "test.kept"
// CHECK-NEXT: stablehlo.constant dense<2.500000e-01>
// CHECK: func.func private @square
// CHECK-NEXT: stablehlo.multiply
// CHECK-NOT: @noise
func.func @main(%x: tensor<?xf32>) -> (tensor<?xf32>, tensor<f32>) {
  %0 = stablehlo.composite "test.kept" %x {decomposition = @square} : (tensor<?xf32>) -> tensor<?xf32>
  // expected-warning @+1 {{composite 'odml.random_uniform' decomposes into a constant}}
  %1 = stablehlo.composite "odml.random_uniform" {decomposition = @noise} : () -> tensor<f32>
  return %0, %1 : tensor<?xf32>, tensor<f32>
}
func.func private @square(%x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = chlo.square %x : tensor<?xf32> -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
func.func private @noise() -> tensor<f32> {
  %0 = arith.constant dense<0.25> : tensor<f32>
  return %0 : tensor<f32>
}
