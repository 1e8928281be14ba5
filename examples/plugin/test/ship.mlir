// RUN: hlo-opt %s --ship=memory=4 --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-NOT:   func.func
// CHECK-LABEL: func.func @custom_call(
// CHECK-SAME:  %[[arg0:[^ ]+]]: tensor<4xf32>) -> tensor<4xf32> {
// CHECK-NEXT:    %[[constant:[^ ]+]] = stablehlo.constant dense<1.500000e+00> : tensor<4xf32>
// CHECK-NEXT:    %[[multiply:[^ ]+]] = stablehlo.multiply %[[constant]], %[[arg0]] : tensor<4xf32>
// CHECK-NEXT:    %[[logistic:[^ ]+]] = stablehlo.logistic %[[multiply]] : tensor<4xf32>
// CHECK-NEXT:    %[[multiply_1:[^ ]+]] = stablehlo.multiply %[[arg0]], %[[logistic]] : tensor<4xf32>
// CHECK-NEXT:    return %[[multiply_1]] : tensor<4xf32>
// CHECK-NEXT:  }
// CHECK-NOT:   func.func
func.func @custom_call(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.custom_call @example.swish(%x) {beta = 1.5 : f32} : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @expansion(
// CHECK-SAME:  %[[arg0:[^ ]+]]: tensor<4xf32>) -> tensor<4xf32> {
// CHECK-NEXT:    %[[constant:[^ ]+]] = stablehlo.constant dense<2.000000e-01> : tensor<4xf32>
// CHECK-NEXT:    %[[multiply:[^ ]+]] = stablehlo.multiply %[[arg0]], %[[constant]] : tensor<4xf32>
// CHECK-NEXT:    return %[[multiply]] : tensor<4xf32>
// CHECK-NEXT:  }
// CHECK-NOT:   func.func
func.func @expansion(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c = stablehlo.constant dense<5.0> : tensor<4xf32>
  // expected-warning @+1 {{may round differently}}
  %0 = stablehlo.divide %x, %c : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @option(
// CHECK-SAME:  %[[arg0:[^ ]+]]: tensor<5xf32>) -> tensor<5xf32> {
// CHECK-NEXT:    %[[tanh:[^ ]+]] = stablehlo.tanh %[[arg0]] : tensor<5xf32>
// CHECK-NEXT:    return %[[tanh]] : tensor<5xf32>
// CHECK-NEXT:  }
// CHECK-NOT:   func.func
func.func @option(%x: tensor<5xf32>) -> tensor<5xf32> {
  // expected-remark @+1 {{stablehlo.tanh writes 5 elements}}
  %0 = stablehlo.tanh %x : tensor<5xf32>
  return %0 : tensor<5xf32>
}

// -----

// CHECK-NOT:   func.func
// expected-error @+1 {{target 'tiny' does not take element type f64}}
func.func @target(%x: tensor<4xf64>) -> tensor<4xf64> {
  return %x : tensor<4xf64>
}
