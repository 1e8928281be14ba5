// RUN: hlo-opt %s --simplify='only=zeros' | FileCheck %s

// CHECK-LABEL: @never_negative_zero(
// CHECK-NEXT: %0 = stablehlo.abs %arg0 :
// CHECK-NEXT: %cst = stablehlo.constant dense<1.000000e+00> :
// CHECK-NEXT: %1 = stablehlo.add %arg1, %cst :
// CHECK-NEXT: %2 = stablehlo.convert %arg2 :
// CHECK-NEXT: return %0, %1, %2 :
func.func @never_negative_zero(%x: tensor<4xf32>, %y: tensor<4xf32>, %i: tensor<4xi32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.abs %x : tensor<4xf32>
  %1 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %2 = stablehlo.add %0, %1 : tensor<4xf32>
  %3 = stablehlo.constant dense<1.0> : tensor<4xf32>
  %4 = stablehlo.add %y, %3 : tensor<4xf32>
  %5 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %6 = stablehlo.add %4, %5 : tensor<4xf32>
  %7 = stablehlo.convert %i : (tensor<4xi32>) -> tensor<4xf32>
  %8 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %9 = stablehlo.add %7, %8 : tensor<4xf32>
  return %2, %6, %9 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @may_be_negative_zero(
// CHECK-NEXT: %0 = stablehlo.add %arg0, %arg1 :
// CHECK-NEXT: %cst = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %1 = stablehlo.add %0, %cst :
// CHECK-NEXT: %2 = stablehlo.convert %arg2 :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %3 = stablehlo.add %2, %cst_0 :
// CHECK-NEXT: return %1, %3 :
func.func @may_be_negative_zero(%x: tensor<4xf32>, %y: tensor<4xf32>, %d: tensor<4xf64>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.add %x, %y : tensor<4xf32>
  %1 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %2 = stablehlo.add %0, %1 : tensor<4xf32>
  %3 = stablehlo.convert %d : (tensor<4xf64>) -> tensor<4xf32>
  %4 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %5 = stablehlo.add %3, %4 : tensor<4xf32>
  return %2, %5 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @sign_is_not_seen(
// CHECK-NEXT: %cst = stablehlo.constant dense<5.000000e-01> :
// CHECK-NEXT: %0 = stablehlo.sqrt %arg0 :
// CHECK-NEXT: %1 = stablehlo.add %0, %cst :
// CHECK-NEXT: %2 = stablehlo.compare LT, %arg1, %arg2 :
// CHECK-NEXT: return %1, %2 :
func.func @sign_is_not_seen(%x: tensor<4xf32>, %y: tensor<4xf32>, %w: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xi1>) {
  %0 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %1 = stablehlo.add %x, %0 : tensor<4xf32>
  %2 = stablehlo.sqrt %1 : tensor<4xf32>
  %3 = stablehlo.constant dense<0.5> : tensor<4xf32>
  %4 = stablehlo.add %2, %3 : tensor<4xf32>
  %5 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %6 = stablehlo.add %y, %5 : tensor<4xf32>
  %7 = stablehlo.compare LT, %6, %w : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  return %4, %7 : tensor<4xf32>, tensor<4xi1>
}

// CHECK-LABEL: @sign_is_seen(
// CHECK-NEXT: %cst = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %0 = stablehlo.add %arg0, %cst :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<1.000000e+00> :
// CHECK-NEXT: %1 = stablehlo.divide %cst_0, %0 :
// CHECK-NEXT: %cst_1 = stablehlo.constant dense<5.000000e-01> :
// CHECK-NEXT: %2 = stablehlo.add %1, %cst_1 :
// CHECK-NEXT: %cst_2 = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %3 = stablehlo.add %arg1, %cst_2 :
// CHECK-NEXT: %4 = stablehlo.add %3, %arg2 :
// CHECK-NEXT: %cst_3 = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %5 = stablehlo.add %arg2, %cst_3 :
// CHECK-NEXT: %6 = stablehlo.compare LT, %5, %arg0, TOTALORDER :
// CHECK-NEXT: return %2, %4, %6 :
func.func @sign_is_seen(%x: tensor<4xf32>, %y: tensor<4xf32>, %w: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xi1>) {
  %0 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %1 = stablehlo.add %x, %0 : tensor<4xf32>
  %2 = stablehlo.constant dense<1.0> : tensor<4xf32>
  %3 = stablehlo.divide %2, %1 : tensor<4xf32>
  %4 = stablehlo.constant dense<0.5> : tensor<4xf32>
  %5 = stablehlo.add %3, %4 : tensor<4xf32>
  %6 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %7 = stablehlo.add %y, %6 : tensor<4xf32>
  %8 = stablehlo.add %7, %w : tensor<4xf32>
  %9 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %10 = stablehlo.add %w, %9 : tensor<4xf32>
  %11 = stablehlo.compare LT, %10, %x, TOTALORDER : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  return %5, %8, %11 : tensor<4xf32>, tensor<4xf32>, tensor<4xi1>
}

// CHECK-LABEL: @second_user_sees_it(
// CHECK-NEXT: %cst = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %0 = stablehlo.add %arg0, %cst :
// CHECK-NEXT: %1 = stablehlo.sqrt %0 :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<5.000000e-01> :
// CHECK-NEXT: %2 = stablehlo.add %1, %cst_0 :
// CHECK-NEXT: return %1, %2 :
func.func @second_user_sees_it(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %1 = stablehlo.add %x, %0 : tensor<4xf32>
  %2 = stablehlo.sqrt %1 : tensor<4xf32>
  %3 = stablehlo.constant dense<0.5> : tensor<4xf32>
  %4 = stablehlo.add %2, %3 : tensor<4xf32>
  return %2, %4 : tensor<4xf32>, tensor<4xf32>
}
