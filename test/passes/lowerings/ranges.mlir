// RUN: hlo-opt %s --split-input-file --legalize-shape-ops | FileCheck %s
// RUN: hlo-opt %s --split-input-file --convert-precision=to=bf16 | FileCheck %s

// CHECK-LABEL: @upwards(
// CHECK-NOT: stablehlo.ceil
// CHECK: stablehlo.dynamic_iota
func.func @upwards(%x: tensor<?xf32>) -> tensor<?xi64> {
  %zero = arith.constant 0 : index
  %step = stablehlo.constant dense<2.0> : tensor<1xf64>
  %n = tensor.dim %x, %zero : tensor<?xf32>
  %integer = arith.index_cast %n : index to i64
  %0 = tensor.from_elements %integer : tensor<1xi64>
  %1 = stablehlo.convert %0 : (tensor<1xi64>) -> tensor<1xf64>
  %2 = stablehlo.divide %1, %step : tensor<1xf64>
  %3 = stablehlo.ceil %2 : tensor<1xf64>
  %4 = stablehlo.convert %3 : (tensor<1xf64>) -> tensor<1xi64>
  %5 = stablehlo.dynamic_iota %4, dim = 0 : (tensor<1xi64>) -> tensor<?xi64>
  return %5 : tensor<?xi64>
}

// -----

// CHECK-LABEL: @downwards(
// CHECK-NOT: stablehlo.ceil
// CHECK: stablehlo.dynamic_iota
func.func @downwards(%x: tensor<?xf32>) -> tensor<?xi64> {
  %zero = arith.constant 0 : index
  %step = stablehlo.constant dense<-3.0> : tensor<1xf64>
  %n = tensor.dim %x, %zero : tensor<?xf32>
  %integer = arith.index_cast %n : index to i64
  %0 = tensor.from_elements %integer : tensor<1xi64>
  %none = stablehlo.constant dense<0> : tensor<1xi64>
  %end = stablehlo.subtract %none, %0 : tensor<1xi64>
  %1 = stablehlo.convert %end : (tensor<1xi64>) -> tensor<1xf64>
  %2 = stablehlo.divide %1, %step : tensor<1xf64>
  %3 = stablehlo.ceil %2 : tensor<1xf64>
  %4 = stablehlo.convert %3 : (tensor<1xf64>) -> tensor<1xi64>
  %5 = stablehlo.dynamic_iota %4, dim = 0 : (tensor<1xi64>) -> tensor<?xi64>
  return %5 : tensor<?xi64>
}

// -----

// UNCHECKED: shape refinement does not evaluate floats
// CHECK-LABEL: @fraction(
// CHECK: stablehlo.ceil
func.func @fraction(%x: tensor<?xf32>) -> tensor<?xi64> {
  %zero = arith.constant 0 : index
  %step = stablehlo.constant dense<1.5> : tensor<1xf64>
  %n = tensor.dim %x, %zero : tensor<?xf32>
  %integer = arith.index_cast %n : index to i64
  %0 = tensor.from_elements %integer : tensor<1xi64>
  %1 = stablehlo.convert %0 : (tensor<1xi64>) -> tensor<1xf64>
  %2 = stablehlo.divide %1, %step : tensor<1xf64>
  %3 = stablehlo.ceil %2 : tensor<1xf64>
  %4 = stablehlo.convert %3 : (tensor<1xf64>) -> tensor<1xi64>
  %5 = stablehlo.dynamic_iota %4, dim = 0 : (tensor<1xi64>) -> tensor<?xi64>
  return %5 : tensor<?xi64>
}
