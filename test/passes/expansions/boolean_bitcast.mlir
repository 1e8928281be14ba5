// RUN: hlo-opt %s --pipeline='expand{target=xla}' | FileCheck %s

// CHECK-LABEL: @unpack(
// CHECK: stablehlo.shift_right_logical
// CHECK: stablehlo.compare
func.func @unpack(%x: tensor<2xf32>) -> tensor<2x32xi1> {
  %0 = stablehlo.bitcast_convert %x : (tensor<2xf32>) -> tensor<2x32xi1>
  return %0 : tensor<2x32xi1>
}

// CHECK-LABEL: @pack(
// CHECK: stablehlo.shift_left
// CHECK: stablehlo.reduce
func.func @pack(%x: tensor<2x8xi1>) -> tensor<2xui8> {
  %0 = stablehlo.bitcast_convert %x : (tensor<2x8xi1>) -> tensor<2xui8>
  return %0 : tensor<2xui8>
}

// CHECK-LABEL: @bytes(
// CHECK: %0 = stablehlo.bitcast_convert
// CHECK-NEXT: return %0
func.func @bytes(%x: tensor<2xf32>) -> tensor<2x4xi8> {
  %0 = stablehlo.bitcast_convert %x : (tensor<2xf32>) -> tensor<2x4xi8>
  return %0 : tensor<2x4xi8>
}
