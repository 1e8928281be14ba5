// RUN: hlo-opt %s --pipeline='expand{target=iree}' | FileCheck %s

// CHECK-LABEL: @limits_are_floats(
// CHECK: stablehlo.clamp
// CHECK: stablehlo.select
// CHECK-NEXT: stablehlo.convert
// CHECK-NEXT: return
func.func @limits_are_floats(%x: tensor<8xf32>) -> tensor<8xi8> {
  %0 = stablehlo.convert %x : (tensor<8xf32>) -> tensor<8xi8>
  return %0 : tensor<8xi8>
}

// CHECK-LABEL: @limit_is_no_float(
// CHECK: dense<2.14748352E+9>
// CHECK: stablehlo.convert
// CHECK: dense<2147483647>
func.func @limit_is_no_float(%x: tensor<8xf32>) -> tensor<8xi32> {
  %0 = stablehlo.convert %x : (tensor<8xf32>) -> tensor<8xi32>
  return %0 : tensor<8xi32>
}

// CHECK-LABEL: @infinities_of_half(
// CHECK: stablehlo.convert
// CHECK: dense<-2147483648>
// CHECK: dense<2147483647>
func.func @infinities_of_half(%x: tensor<?xf16>) -> tensor<?xi32> {
  %0 = stablehlo.convert %x : (tensor<?xf16>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// CHECK-LABEL: @complex(
// CHECK: stablehlo.real
// CHECK: stablehlo.clamp
func.func @complex(%x: tensor<8xcomplex<f32>>) -> tensor<8xui8> {
  %0 = stablehlo.convert %x : (tensor<8xcomplex<f32>>) -> tensor<8xui8>
  return %0 : tensor<8xui8>
}

// CHECK-LABEL: @to_boolean(
// CHECK: %0 = stablehlo.convert
// CHECK-NEXT: return %0
func.func @to_boolean(%x: tensor<8xf32>) -> tensor<8xi1> {
  %0 = stablehlo.convert %x : (tensor<8xf32>) -> tensor<8xi1>
  return %0 : tensor<8xi1>
}

// CHECK-LABEL: @from_integer(
// CHECK: %0 = stablehlo.convert
// CHECK-NEXT: return %0
func.func @from_integer(%x: tensor<8xi32>) -> tensor<8xi8> {
  %0 = stablehlo.convert %x : (tensor<8xi32>) -> tensor<8xi8>
  return %0 : tensor<8xi8>
}
