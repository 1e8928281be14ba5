// RUN: hlo-opt %s --pipeline=refine-shapes,fold --input-shape=3 | FileCheck %s

// jaxlib's refinement would fold the first two to other values, and crash on the third.
// CHECK-LABEL: func.func @main(%arg0: tensor<3xf32>)
// CHECK-DAG: %[[SIGN:.*]] = stablehlo.constant dense<-0.0{{.*}}> : tensor<f32>
// CHECK-DAG: %[[CLAMP:.*]] = stablehlo.constant dense<false>
// CHECK-DAG: %[[REAL:.*]] = stablehlo.constant dense<2> : tensor<i32>
// CHECK-DAG: %[[SIGNS:.*]] = stablehlo.sign %arg0 : tensor<3xf32>
// CHECK: return %[[SIGN]], %[[CLAMP]], %[[REAL]], %[[SIGNS]]
func.func @main(%x: tensor<?xf32>) -> (tensor<f32>, tensor<i1>, tensor<i32>, tensor<?xf32>) {
  %zero = stablehlo.constant dense<-0.0> : tensor<f32>
  %sign = stablehlo.sign %zero : tensor<f32>
  %false = stablehlo.constant dense<false> : tensor<i1>
  %true = stablehlo.constant dense<true> : tensor<i1>
  %clamp = stablehlo.clamp %false, %false, %true : tensor<i1>
  %z = stablehlo.constant dense<(2.0, 1.0)> : tensor<complex<f32>>
  %real = stablehlo.convert %z : (tensor<complex<f32>>) -> tensor<i32>
  %signs = stablehlo.sign %x : tensor<?xf32>
  return %sign, %clamp, %real, %signs : tensor<f32>, tensor<i1>, tensor<i32>, tensor<?xf32>
}
