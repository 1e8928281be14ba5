// RUN: hlo-opt %s --pipeline='expand{target=%S/Inputs/real.toml}' | FileCheck %s

// CHECK-LABEL: @arithmetic
// CHECK-NOT: complex
func.func @arithmetic(%p: tensor<4xf32>, %q: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %z = stablehlo.complex %p, %q : tensor<4xcomplex<f32>>
  %k = stablehlo.constant dense<(2.0, -1.0)> : tensor<4xcomplex<f32>>
  %r = stablehlo.reverse %z, dims = [0] : tensor<4xcomplex<f32>>
  %1 = stablehlo.multiply %r, %k : tensor<4xcomplex<f32>>
  %2 = stablehlo.convert %p : (tensor<4xf32>) -> tensor<4xcomplex<f32>>
  %3 = stablehlo.sign %z : tensor<4xcomplex<f32>>
  %4 = stablehlo.compare NE, %z, %2 : (tensor<4xcomplex<f32>>, tensor<4xcomplex<f32>>) -> tensor<4xi1>
  %0 = stablehlo.select %4, %1, %3 : tensor<4xi1>, tensor<4xcomplex<f32>>
  %re = stablehlo.real %0 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  %im = stablehlo.imag %0 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  return %re, %im : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @transforms_and_sums
// CHECK-NOT: complex
func.func @transforms_and_sums(%p: tensor<4xf32>, %q: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %z = stablehlo.complex %p, %q : tensor<4xcomplex<f32>>
  %1 = stablehlo.fft %z, type = FFT, length = [4] : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
  %zero = stablehlo.constant dense<(0.0, 0.0)> : tensor<complex<f32>>
  %0 = "stablehlo.reduce_window"(%1, %zero) <{window_dimensions = array<i64: 2>, padding = dense<[[1, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<complex<f32>>, %b: tensor<complex<f32>>):
    %c = stablehlo.add %a, %b : tensor<complex<f32>>
    stablehlo.return %c : tensor<complex<f32>>
  }) : (tensor<4xcomplex<f32>>, tensor<complex<f32>>) -> tensor<4xcomplex<f32>>
  %re = stablehlo.real %0 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  %im = stablehlo.imag %0 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  return %re, %im : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @loops
// CHECK-NOT: complex
func.func @loops(%p: tensor<4xf32>, %q: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %z = stablehlo.complex %p, %q : tensor<4xcomplex<f32>>
  %first = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %last = stablehlo.constant dense<3> : tensor<i32>
  %n, %0 = stablehlo.while(%i = %first, %y = %z) : tensor<i32>, tensor<4xcomplex<f32>>
  cond {
    %more = stablehlo.compare LT, %i, %last : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %w = stablehlo.add %y, %z : tensor<4xcomplex<f32>>
    stablehlo.return %j, %w : tensor<i32>, tensor<4xcomplex<f32>>
  }
  %re = stablehlo.real %0 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  %im = stablehlo.imag %0 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  return %re, %im : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @sorts
// CHECK-NOT: complex
func.func @sorts(%p: tensor<4xf32>, %q: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %z = stablehlo.complex %p, %q : tensor<4xcomplex<f32>>
  %keys = stablehlo.iota dim = 0 : tensor<4xi32>
  %0, %1 = "stablehlo.sort"(%z, %keys) <{dimension = 0 : i64}> ({
  ^bb0(%a: tensor<complex<f32>>, %b: tensor<complex<f32>>, %i: tensor<i32>, %j: tensor<i32>):
    %less = stablehlo.compare GT, %i, %j : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<4xcomplex<f32>>, tensor<4xi32>) -> (tensor<4xcomplex<f32>>, tensor<4xi32>)
  %re = stablehlo.real %0 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  %im = stablehlo.imag %0 : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  return %re, %im : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @a_signature_stays
// CHECK: stablehlo.complex
func.func @a_signature_stays(%z: tensor<complex<f32>>) -> tensor<complex<f32>> {
  %0 = stablehlo.negate %z : tensor<complex<f32>>
  return %0 : tensor<complex<f32>>
}
