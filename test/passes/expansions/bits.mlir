// RUN: hlo-opt %s --pipeline='expand{target=iree}' | FileCheck %s

// CHECK-LABEL: @reverse_unsigned
// CHECK: stablehlo.reverse {{.*}} tensor<4xi8>
func.func @reverse_unsigned(%a: tensor<4xui8>) -> tensor<4xui8> {
  %0 = "stablehlo.reverse"(%a) {dimensions = array<i64: 0>} : (tensor<4xui8>) -> tensor<4xui8>
  return %0 : tensor<4xui8>
}

// CHECK-LABEL: @reverse_signed
// CHECK-NEXT: stablehlo.reverse %arg0
func.func @reverse_signed(%a: tensor<4xi8>) -> tensor<4xi8> {
  %0 = "stablehlo.reverse"(%a) {dimensions = array<i64: 0>} : (tensor<4xi8>) -> tensor<4xi8>
  return %0 : tensor<4xi8>
}

// CHECK-LABEL: @window_still_compares_as_unsigned
// CHECK: stablehlo.maximum {{.*}} tensor<ui8>
// CHECK: (tensor<4xi8>, tensor<i8>) -> tensor<4xi8>
func.func @window_still_compares_as_unsigned(%a: tensor<4xui8>, %b: tensor<ui8>) -> tensor<4xui8> {
  %0 = "stablehlo.reduce_window"(%a, %b) <{window_dimensions = array<i64: 3>, padding = dense<[[2, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%x: tensor<ui8>, %y: tensor<ui8>):
    %z = stablehlo.maximum %x, %y : tensor<ui8>
    stablehlo.return %z : tensor<ui8>
  }) : (tensor<4xui8>, tensor<ui8>) -> tensor<4xui8>
  return %0 : tensor<4xui8>
}

// CHECK-LABEL: @window_is_promoted_first
// CHECK: stablehlo.convert %arg0 : (tensor<4xui8>) -> tensor<4xui32>
// CHECK: (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
func.func @window_is_promoted_first(%a: tensor<4xui8>, %b: tensor<ui8>) -> tensor<4xui32> {
  %0 = "stablehlo.reduce_window"(%a, %b) <{window_dimensions = array<i64: 3>, padding = dense<[[2, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%x: tensor<ui32>, %y: tensor<ui32>):
    %z = stablehlo.maximum %x, %y : tensor<ui32>
    stablehlo.return %z : tensor<ui32>
  }) : (tensor<4xui8>, tensor<ui8>) -> tensor<4xui32>
  return %0 : tensor<4xui32>
}

// CHECK-LABEL: @window_signed
// CHECK-NOT: bitcast_convert
func.func @window_signed(%a: tensor<4xi8>, %b: tensor<i8>) -> tensor<4xi8> {
  %0 = "stablehlo.reduce_window"(%a, %b) <{window_dimensions = array<i64: 3>, padding = dense<[[2, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%x: tensor<i8>, %y: tensor<i8>):
    %z = stablehlo.maximum %x, %y : tensor<i8>
    stablehlo.return %z : tensor<i8>
  }) : (tensor<4xi8>, tensor<i8>) -> tensor<4xi8>
  return %0 : tensor<4xi8>
}

// CHECK-LABEL: @complex_to_itself
// CHECK-NEXT: return %arg0
func.func @complex_to_itself(%a: tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>> {
  %0 = stablehlo.bitcast_convert %a : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  return %0 : tensor<3xcomplex<f32>>
}

// CHECK-LABEL: @real_bitcast
// CHECK-NEXT: stablehlo.bitcast_convert %arg0
func.func @real_bitcast(%a: tensor<3xf32>) -> tensor<3xi32> {
  %0 = stablehlo.bitcast_convert %a : (tensor<3xf32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// CHECK-LABEL: @pad_complex
// CHECK-COUNT-2: stablehlo.pad {{.*}} -> tensor<5xf32>
// CHECK-NEXT: stablehlo.complex
func.func @pad_complex(%z: tensor<3xcomplex<f32>>, %c: tensor<complex<f32>>) -> tensor<5xcomplex<f32>> {
  %0 = stablehlo.pad %z, %c, low = [1], high = [-1], interior = [1] : (tensor<3xcomplex<f32>>, tensor<complex<f32>>) -> tensor<5xcomplex<f32>>
  return %0 : tensor<5xcomplex<f32>>
}
