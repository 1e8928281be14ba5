// RUN: hlo-opt %s --simplify | FileCheck %s

// A name says nothing about effects.
// CHECK-LABEL: @main(
// CHECK-NEXT: composite "test.random_forest"
// CHECK-NEXT: composite "odml.random_uniform"
// CHECK-NEXT: composite "odml.random_uniform"
// CHECK-NEXT: return %0, %0, %1, %2
func.func @main() -> (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>) {
  %0 = stablehlo.composite "test.random_forest" {decomposition = @half} : () -> tensor<f32>
  %1 = stablehlo.composite "test.random_forest" {decomposition = @half} : () -> tensor<f32>
  %2 = stablehlo.composite "odml.random_uniform" {decomposition = @half} : () -> tensor<f32>
  %3 = stablehlo.composite "odml.random_uniform" {decomposition = @half} : () -> tensor<f32>
  return %0, %1, %2, %3 : tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>
}
func.func private @half() -> tensor<f32> {
  %0 = stablehlo.constant dense<0.5> : tensor<f32>
  return %0 : tensor<f32>
}
