// RUN: not hlo-opt %s --pipeline='check-target{target=%S/Inputs/doubles.toml}' 2>&1 | FileCheck %s

// CHECK: doubles.mlir:8:8: error: target '{{.*}}' does not take {{.*}} (form 'libm-in-f64'); export the model in f32
// CHECK-NOT: error
func.func @main(%x: tensor<2xf32>, %y: tensor<2xf64>) -> (tensor<2xf32>, tensor<2xf64>) {
  %0 = stablehlo.sine %x : tensor<2xf32>
  %1 = stablehlo.exponential %y : tensor<2xf64>
  %2 = stablehlo.sine %1 : tensor<2xf64>
  return %0, %2 : tensor<2xf32>, tensor<2xf64>
}
