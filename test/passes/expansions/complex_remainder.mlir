// RUN: not hlo-opt %s --pipeline='precompile{target=xla}' 2>&1 | FileCheck %s

// CHECK: error: {{.*}} (form 'complex-remainder'); StableHLO does not define it
func.func @main(%x: tensor<8xcomplex<f32>>, %y: tensor<8xcomplex<f32>>) -> tensor<8xcomplex<f32>> {
  %0 = stablehlo.remainder %x, %y : tensor<8xcomplex<f32>>
  return %0 : tensor<8xcomplex<f32>>
}
