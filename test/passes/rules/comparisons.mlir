// RUN: hlo-opt %s --simplify='only=comparisons' | FileCheck %s

// CHECK-LABEL: @itself(
// CHECK-NEXT: %c = stablehlo.constant dense<true> :
// CHECK-NEXT: %c_0 = stablehlo.constant dense<false> :
// CHECK-NEXT: return %c, %c_0 :
func.func @itself(%i: tensor<4xi32>, %x: tensor<4xf32>) -> (tensor<4xi1>, tensor<4xi1>) {
  %0 = stablehlo.compare LE, %i, %i : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi1>
  %1 = stablehlo.compare LT, %x, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  return %0, %1 : tensor<4xi1>, tensor<4xi1>
}

// CHECK-LABEL: @itself_may_be_nan(
// CHECK-NEXT: %0 = stablehlo.compare EQ, %arg0, %arg0 :
// CHECK-NEXT: %1 = stablehlo.compare NE, %arg0, %arg0 :
// CHECK-NEXT: %2 = stablehlo.compare EQ, %arg1, %arg1 :
// CHECK-NEXT: return %0, %1, %2 :
func.func @itself_may_be_nan(%x: tensor<4xf32>, %z: tensor<4xcomplex<f32>>) -> (tensor<4xi1>, tensor<4xi1>, tensor<4xi1>) {
  %0 = stablehlo.compare EQ, %x, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %1 = stablehlo.compare NE, %x, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %2 = stablehlo.compare EQ, %z, %z : (tensor<4xcomplex<f32>>, tensor<4xcomplex<f32>>) -> tensor<4xi1>
  return %0, %1, %2 : tensor<4xi1>, tensor<4xi1>, tensor<4xi1>
}

// CHECK-LABEL: @decided_by_ranges(
// CHECK-NEXT: %c = stablehlo.constant dense<true> :
// CHECK-NEXT: %c_0 = stablehlo.constant dense<true> :
// CHECK-NEXT: %c_1 = stablehlo.constant dense<false> :
// CHECK-NEXT: %c_2 = stablehlo.constant dense<true> :
// CHECK-NEXT: return %c, %c_0, %c_1, %c_2 :
func.func @decided_by_ranges(%u: tensor<4xui8>, %x: tensor<4xf32>, %i: tensor<4xi32>) -> (tensor<4xi1>, tensor<4xi1>, tensor<4xi1>, tensor<4xi1>) {
  %0 = stablehlo.iota dim = 0 : tensor<4xi32>
  %1 = stablehlo.constant dense<4> : tensor<4xi32>
  %2 = stablehlo.compare LT, %0, %1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi1>
  %3 = stablehlo.constant dense<0> : tensor<4xui8>
  %4 = stablehlo.compare GE, %u, %3 : (tensor<4xui8>, tensor<4xui8>) -> tensor<4xi1>
  %5 = stablehlo.abs %x : tensor<4xf32>
  %6 = stablehlo.constant dense<-1.0> : tensor<4xf32>
  %7 = stablehlo.compare LT, %5, %6 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %8 = stablehlo.constant dense<0> : tensor<4xi32>
  %9 = stablehlo.constant dense<9> : tensor<4xi32>
  %10 = stablehlo.clamp %8, %i, %9 : tensor<4xi32>
  %11 = stablehlo.constant dense<3> : tensor<4xi32>
  %12 = stablehlo.multiply %10, %11 : tensor<4xi32>
  %13 = stablehlo.constant dense<1> : tensor<4xi32>
  %14 = stablehlo.add %12, %13 : tensor<4xi32>
  %15 = stablehlo.constant dense<0> : tensor<4xi32>
  %16 = stablehlo.compare NE, %14, %15 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi1>
  return %2, %4, %7, %16 : tensor<4xi1>, tensor<4xi1>, tensor<4xi1>, tensor<4xi1>
}

// CHECK-LABEL: @undecided(
// CHECK-NEXT: %0 = stablehlo.iota dim = 0 :
// CHECK-NEXT: %c = stablehlo.constant dense<3> :
// CHECK-NEXT: %1 = stablehlo.compare LT, %0, %c :
// CHECK-NEXT: %2 = stablehlo.abs %arg0 :
// CHECK-NEXT: %cst = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %3 = stablehlo.compare GE, %2, %cst :
// CHECK-NEXT: %4 = stablehlo.abs %arg1 :
// CHECK-NEXT: %c_0 = stablehlo.constant dense<0> :
// CHECK-NEXT: %5 = stablehlo.compare GE, %4, %c_0 :
// CHECK-NEXT: %c_1 = stablehlo.constant dense<0> :
// CHECK-NEXT: %6 = stablehlo.maximum %arg2, %c_1 :
// CHECK-NEXT: %c_2 = stablehlo.constant dense<1> :
// CHECK-NEXT: %7 = stablehlo.add %6, %c_2 :
// CHECK-NEXT: %c_3 = stablehlo.constant dense<0> :
// CHECK-NEXT: %8 = stablehlo.compare GT, %7, %c_3 :
// CHECK-NEXT: return %1, %3, %5, %8 :
func.func @undecided(%x: tensor<4xf32>, %i: tensor<4xi32>, %k: tensor<4xi8>) -> (tensor<4xi1>, tensor<4xi1>, tensor<4xi1>, tensor<4xi1>) {
  %0 = stablehlo.iota dim = 0 : tensor<4xi32>
  %1 = stablehlo.constant dense<3> : tensor<4xi32>
  %2 = stablehlo.compare LT, %0, %1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi1>
  %3 = stablehlo.abs %x : tensor<4xf32>
  %4 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %5 = stablehlo.compare GE, %3, %4 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %6 = stablehlo.abs %i : tensor<4xi32>
  %7 = stablehlo.constant dense<0> : tensor<4xi32>
  %8 = stablehlo.compare GE, %6, %7 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi1>
  %9 = stablehlo.constant dense<0> : tensor<4xi8>
  %10 = stablehlo.maximum %k, %9 : tensor<4xi8>
  %11 = stablehlo.constant dense<1> : tensor<4xi8>
  %12 = stablehlo.add %10, %11 : tensor<4xi8>
  %13 = stablehlo.constant dense<0> : tensor<4xi8>
  %14 = stablehlo.compare GT, %12, %13 : (tensor<4xi8>, tensor<4xi8>) -> tensor<4xi1>
  return %2, %5, %8, %14 : tensor<4xi1>, tensor<4xi1>, tensor<4xi1>, tensor<4xi1>
}

// CHECK-LABEL: @inverted(
// CHECK-NEXT: %0 = stablehlo.compare GE, %arg0, %arg1 :
// CHECK-NEXT: %1 = stablehlo.compare NE, %arg2, %arg3 :
// CHECK-NEXT: return %0, %1 :
func.func @inverted(%i: tensor<4xi32>, %j: tensor<4xi32>, %x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xi1>, tensor<4xi1>) {
  %0 = stablehlo.compare LT, %i, %j : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi1>
  %1 = stablehlo.not %0 : tensor<4xi1>
  %2 = stablehlo.compare EQ, %x, %y : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %3 = stablehlo.not %2 : tensor<4xi1>
  return %1, %3 : tensor<4xi1>, tensor<4xi1>
}

// CHECK-LABEL: @float_order_is_not_inverted(
// CHECK-NEXT: %0 = stablehlo.compare LT, %arg0, %arg1 :
// CHECK-NEXT: %1 = stablehlo.not %0 :
// CHECK-NEXT: return %1 :
func.func @float_order_is_not_inverted(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xi1> {
  %0 = stablehlo.compare LT, %x, %y : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %1 = stablehlo.not %0 : tensor<4xi1>
  return %1 : tensor<4xi1>
}

// CHECK-LABEL: @constant_last(
// CHECK-NEXT: %c = stablehlo.constant dense<3> :
// CHECK-NEXT: %0 = stablehlo.compare GT, %arg0, %c :
// CHECK-NEXT: return %0 :
func.func @constant_last(%i: tensor<4xi32>) -> tensor<4xi1> {
  %0 = stablehlo.constant dense<3> : tensor<4xi32>
  %1 = stablehlo.compare LT, %0, %i : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi1>
  return %1 : tensor<4xi1>
}

// CHECK-LABEL: @booleans(
// CHECK-NEXT: %0 = stablehlo.not %arg0 :
// CHECK-NEXT: %c = stablehlo.constant dense<true> :
// CHECK-NEXT: %1 = stablehlo.convert %arg2 :
// CHECK-NEXT: %cst = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %2 = stablehlo.compare EQ, %1, %cst :
// CHECK-NEXT: return %arg0, %0, %c, %2 :
func.func @booleans(%p: tensor<4xi1>, %q: tensor<4xi1>, %i: tensor<4xi32>) -> (tensor<4xi1>, tensor<4xi1>, tensor<4xi1>, tensor<4xi1>) {
  %0 = stablehlo.constant dense<true> : tensor<4xi1>
  %1 = stablehlo.compare EQ, %p, %0 : (tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
  %2 = stablehlo.convert %p : (tensor<4xi1>) -> tensor<4xi32>
  %3 = stablehlo.constant dense<0> : tensor<4xi32>
  %4 = stablehlo.compare EQ, %2, %3 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi1>
  %5 = stablehlo.convert %q : (tensor<4xi1>) -> tensor<4xf32>
  %6 = stablehlo.constant dense<2.0> : tensor<4xf32>
  %7 = stablehlo.compare LT, %5, %6 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %8 = stablehlo.convert %i : (tensor<4xi32>) -> tensor<4xf32>
  %9 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %10 = stablehlo.compare EQ, %8, %9 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  return %1, %4, %7, %10 : tensor<4xi1>, tensor<4xi1>, tensor<4xi1>, tensor<4xi1>
}

// CHECK-LABEL: @before_widening(
// CHECK-NEXT: %0 = stablehlo.negate %arg0 :
// CHECK-NEXT: %1 = stablehlo.compare LT, %arg0, %0 :
// CHECK-NEXT: %2 = stablehlo.convert %arg1 :
// CHECK-NEXT: %3 = stablehlo.convert %arg2 :
// CHECK-NEXT: %4 = stablehlo.compare LT, %2, %3 :
// CHECK-NEXT: return %1, %4 :
func.func @before_widening(%h: tensor<4xbf16>, %i: tensor<4xi32>, %j: tensor<4xi32>) -> (tensor<4xi1>, tensor<4xi1>) {
  %0 = stablehlo.convert %h : (tensor<4xbf16>) -> tensor<4xf32>
  %1 = stablehlo.negate %h : tensor<4xbf16>
  %2 = stablehlo.convert %1 : (tensor<4xbf16>) -> tensor<4xf32>
  %3 = stablehlo.compare LT, %0, %2 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %4 = stablehlo.convert %i : (tensor<4xi32>) -> tensor<4xf32>
  %5 = stablehlo.convert %j : (tensor<4xi32>) -> tensor<4xf32>
  %6 = stablehlo.compare LT, %4, %5 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  return %3, %6 : tensor<4xi1>, tensor<4xi1>
}
