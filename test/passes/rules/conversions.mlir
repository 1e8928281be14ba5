// RUN: hlo-opt %s --simplify='only=conversions' | FileCheck %s

// CHECK-LABEL: @identity(
// CHECK-NEXT: return %arg0, %arg1, %arg0 :
func.func @identity(%x: tensor<4xf32>, %i: tensor<4xi32>) -> (tensor<4xf32>, tensor<4xi32>, tensor<4xf32>) {
  %0 = stablehlo.convert %x : (tensor<4xf32>) -> tensor<4xf32>
  %1 = stablehlo.bitcast_convert %i : (tensor<4xi32>) -> tensor<4xi32>
  %2 = stablehlo.real %x : tensor<4xf32>
  return %0, %1, %2 : tensor<4xf32>, tensor<4xi32>, tensor<4xf32>
}

// CHECK-LABEL: @lossless_first(
// CHECK-NEXT: %0 = stablehlo.convert %arg1 :
// CHECK-NEXT: %1 = stablehlo.convert %arg2 :
// CHECK-NEXT: %c = stablehlo.constant dense<7> :
// CHECK-NEXT: %2 = stablehlo.and %arg3, %c :
// CHECK-NEXT: return %arg0, %0, %1, %2 :
func.func @lossless_first(%h: tensor<4xbf16>, %k: tensor<4xi8>, %p: tensor<4xi1>, %i: tensor<4xi32>) -> (tensor<4xbf16>, tensor<4xf32>, tensor<4xi32>, tensor<4xi32>) {
  %0 = stablehlo.convert %h : (tensor<4xbf16>) -> tensor<4xf32>
  %1 = stablehlo.convert %0 : (tensor<4xf32>) -> tensor<4xbf16>
  %2 = stablehlo.convert %k : (tensor<4xi8>) -> tensor<4xi32>
  %3 = stablehlo.convert %2 : (tensor<4xi32>) -> tensor<4xf32>
  %4 = stablehlo.convert %p : (tensor<4xi1>) -> tensor<4xf32>
  %5 = stablehlo.convert %4 : (tensor<4xf32>) -> tensor<4xi32>
  %6 = stablehlo.constant dense<7> : tensor<4xi32>
  %7 = stablehlo.and %i, %6 : tensor<4xi32>
  %8 = stablehlo.convert %7 : (tensor<4xi32>) -> tensor<4xi8>
  %9 = stablehlo.convert %8 : (tensor<4xi8>) -> tensor<4xi32>
  return %1, %3, %5, %9 : tensor<4xbf16>, tensor<4xf32>, tensor<4xi32>, tensor<4xi32>
}

// CHECK-LABEL: @truncations(
// CHECK-NEXT: %0 = stablehlo.convert %arg0 :
// CHECK-NEXT: return %0 :
func.func @truncations(%i: tensor<4xi32>) -> tensor<4xi8> {
  %0 = stablehlo.convert %i : (tensor<4xi32>) -> tensor<4xi16>
  %1 = stablehlo.convert %0 : (tensor<4xi16>) -> tensor<4xi8>
  return %1 : tensor<4xi8>
}

// CHECK-LABEL: @lossy_first_stays(
// CHECK-NEXT: %0 = stablehlo.convert %arg0 :
// CHECK-NEXT: %1 = stablehlo.convert %0 :
// CHECK-NEXT: %2 = stablehlo.convert %arg1 :
// CHECK-NEXT: %3 = stablehlo.convert %2 :
// CHECK-NEXT: %4 = stablehlo.convert %arg1 :
// CHECK-NEXT: %5 = stablehlo.convert %4 :
// CHECK-NEXT: %6 = stablehlo.convert %arg2 :
// CHECK-NEXT: %7 = stablehlo.convert %6 :
// CHECK-NEXT: return %1, %3, %5, %7 :
func.func @lossy_first_stays(%x: tensor<4xf32>, %i: tensor<4xi32>, %h: tensor<4xbf16>) -> (tensor<4xf32>, tensor<4xi32>, tensor<4xi32>, tensor<4xf32>) {
  %0 = stablehlo.convert %x : (tensor<4xf32>) -> tensor<4xbf16>
  %1 = stablehlo.convert %0 : (tensor<4xbf16>) -> tensor<4xf32>
  %2 = stablehlo.convert %i : (tensor<4xi32>) -> tensor<4xf32>
  %3 = stablehlo.convert %2 : (tensor<4xf32>) -> tensor<4xi32>
  %4 = stablehlo.convert %i : (tensor<4xi32>) -> tensor<4xi8>
  %5 = stablehlo.convert %4 : (tensor<4xi8>) -> tensor<4xi32>
  %6 = stablehlo.convert %h : (tensor<4xbf16>) -> tensor<4xf16>
  %7 = stablehlo.convert %6 : (tensor<4xf16>) -> tensor<4xf32>
  return %1, %3, %5, %7 : tensor<4xf32>, tensor<4xi32>, tensor<4xi32>, tensor<4xf32>
}

// CHECK-LABEL: @saturation_stays(
// CHECK-NEXT: %0 = stablehlo.convert %arg0 :
// CHECK-NEXT: %1 = stablehlo.convert %0 :
// CHECK-NEXT: return %1 :
func.func @saturation_stays(%k: tensor<4xi8>) -> tensor<4xui8> {
  %0 = stablehlo.convert %k : (tensor<4xi8>) -> tensor<4xf32>
  %1 = stablehlo.convert %0 : (tensor<4xf32>) -> tensor<4xui8>
  return %1 : tensor<4xui8>
}

// CHECK-LABEL: @bitcasts(
// CHECK-NEXT: %0 = stablehlo.bitcast_convert %arg0 :
// CHECK-NEXT: %1 = stablehlo.bitcast_convert %arg0 :
// CHECK-NEXT: %2 = stablehlo.bitcast_convert %1 :
// CHECK-NEXT: return %0, %2 :
func.func @bitcasts(%x: tensor<4xf32>) -> (tensor<4xui32>, tensor<4x2xi16>) {
  %0 = stablehlo.bitcast_convert %x : (tensor<4xf32>) -> tensor<4xi32>
  %1 = stablehlo.bitcast_convert %0 : (tensor<4xi32>) -> tensor<4xui32>
  %2 = stablehlo.bitcast_convert %x : (tensor<4xf32>) -> tensor<4xi32>
  %3 = stablehlo.bitcast_convert %2 : (tensor<4xi32>) -> tensor<4x2xi16>
  return %1, %3 : tensor<4xui32>, tensor<4x2xi16>
}

// CHECK-LABEL: @parts(
// CHECK-NEXT: return %arg0, %arg1, %arg2 :
func.func @parts(%x: tensor<4xf32>, %y: tensor<4xf32>, %z: tensor<4xcomplex<f32>>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xcomplex<f32>>) {
  %0 = stablehlo.complex %x, %y : tensor<4xcomplex<f32>>
  %1 = stablehlo.real %0 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  %2 = stablehlo.complex %x, %y : tensor<4xcomplex<f32>>
  %3 = stablehlo.imag %2 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  %4 = stablehlo.real %z : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  %5 = stablehlo.imag %z : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  %6 = stablehlo.complex %4, %5 : tensor<4xcomplex<f32>>
  return %1, %3, %6 : tensor<4xf32>, tensor<4xf32>, tensor<4xcomplex<f32>>
}

// CHECK-LABEL: @parts_of_reals(
// CHECK-NEXT: %cst = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %0 = stablehlo.convert %arg1 :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: return %cst, %0, %cst_0 :
func.func @parts_of_reals(%x: tensor<4xf32>, %h: tensor<4xbf16>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.imag %x : tensor<4xf32>
  %1 = stablehlo.convert %h : (tensor<4xbf16>) -> tensor<4xcomplex<f32>>
  %2 = stablehlo.real %1 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  %3 = stablehlo.convert %h : (tensor<4xbf16>) -> tensor<4xcomplex<f32>>
  %4 = stablehlo.imag %3 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  return %0, %2, %4 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @parts_of_complex_stay(
// CHECK-NEXT: %0 = stablehlo.imag %arg0 :
// CHECK-NEXT: %1 = stablehlo.multiply %arg0, %arg0 :
// CHECK-NEXT: %2 = stablehlo.real %1 :
// CHECK-NEXT: return %0, %2 :
func.func @parts_of_complex_stay(%z: tensor<4xcomplex<f32>>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.imag %z : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  %1 = stablehlo.convert %z : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
  %2 = stablehlo.multiply %1, %z : tensor<4xcomplex<f32>>
  %3 = stablehlo.real %2 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  return %0, %3 : tensor<4xf32>, tensor<4xf32>
}
