// RUN: hlo-opt %s --simplify='only=fast-math' --fast-math | FileCheck %s
// RUN: hlo-opt %s > %t
// RUN: hlo-opt %s --simplify='only=fast-math' | diff %t -

// CHECK-LABEL: @zeros(
// CHECK-NEXT: %0 = stablehlo.negate %arg0 :
// CHECK-NEXT: %1 = stablehlo.subtract %arg1, %arg0 :
// CHECK-NEXT: return %arg0, %arg0, %0, %1 :
func.func @zeros(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %1 = stablehlo.add %x, %0 : tensor<4xf32>
  %2 = stablehlo.constant dense<-0.0> : tensor<4xf32>
  %3 = stablehlo.subtract %x, %2 : tensor<4xf32>
  %4 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %5 = stablehlo.subtract %4, %x : tensor<4xf32>
  %6 = stablehlo.subtract %x, %y : tensor<4xf32>
  %7 = stablehlo.negate %6 : tensor<4xf32>
  return %1, %3, %5, %7 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @finite(
// CHECK-NEXT: %cst = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %c = stablehlo.constant dense<true> :
// CHECK-NEXT: %c_1 = stablehlo.constant dense<false> :
// CHECK-NEXT: return %cst, %cst_0, %c, %c_1 :
func.func @finite(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xi1>, tensor<4xi1>) {
  %0 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %1 = stablehlo.multiply %x, %0 : tensor<4xf32>
  %2 = stablehlo.subtract %x, %x : tensor<4xf32>
  %3 = stablehlo.is_finite %x : (tensor<4xf32>) -> tensor<4xi1>
  %4 = stablehlo.compare NE, %x, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  return %1, %2, %3, %4 : tensor<4xf32>, tensor<4xf32>, tensor<4xi1>, tensor<4xi1>
}

// CHECK-LABEL: @absolute_values(
// CHECK-NEXT: %0 = stablehlo.multiply %arg0, %arg0 :
// CHECK-NEXT: %1 = stablehlo.abs %arg0 :
// CHECK-NEXT: return %0, %1 :
func.func @absolute_values(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.multiply %x, %x : tensor<4xf32>
  %1 = stablehlo.abs %0 : tensor<4xf32>
  %2 = stablehlo.abs %x : tensor<4xf32>
  return %1, %2 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @order(
// CHECK-NEXT: %0 = stablehlo.compare GE, %arg0, %arg1 :
// CHECK-NEXT: %1 = stablehlo.maximum %arg0, %arg2 :
// CHECK-NEXT: return %0, %1 :
func.func @order(%x: tensor<4xf32>, %y: tensor<4xf32>, %w: tensor<4xf32>) -> (tensor<4xi1>, tensor<4xf32>) {
  %0 = stablehlo.compare LT, %x, %y : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %1 = stablehlo.not %0 : tensor<4xi1>
  %2 = stablehlo.compare GT, %x, %w : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %3 = stablehlo.select %2, %x, %w : tensor<4xi1>, tensor<4xf32>
  return %1, %3 : tensor<4xi1>, tensor<4xf32>
}

// CHECK-LABEL: @reciprocals(
// CHECK-NEXT: %cst = stablehlo.constant dense<0.333333343> :
// CHECK-NEXT: %0 = stablehlo.multiply %arg0, %cst :
// CHECK-NEXT: %1 = stablehlo.abs %arg0 :
// CHECK-NEXT: %2 = stablehlo.rsqrt %1 :
// CHECK-NEXT: %3 = stablehlo.divide %arg1, %arg0 :
// CHECK-NEXT: return %0, %2, %3 :
func.func @reciprocals(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense<3.0> : tensor<4xf32>
  %1 = stablehlo.divide %x, %0 : tensor<4xf32>
  %2 = stablehlo.abs %x : tensor<4xf32>
  %3 = stablehlo.sqrt %2 : tensor<4xf32>
  %4 = stablehlo.constant dense<1.0> : tensor<4xf32>
  %5 = stablehlo.divide %4, %3 : tensor<4xf32>
  %6 = stablehlo.constant dense<1.0> : tensor<4xf32>
  %7 = stablehlo.divide %6, %x : tensor<4xf32>
  %8 = stablehlo.multiply %y, %7 : tensor<4xf32>
  return %1, %5, %8 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @no_reciprocal(
// CHECK-NEXT: %cst = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %0 = stablehlo.divide %arg0, %cst :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<3.000000e+38> :
// CHECK-NEXT: %1 = stablehlo.divide %arg0, %cst_0 :
// CHECK-NEXT: %c = stablehlo.constant dense<3> :
// CHECK-NEXT: %2 = stablehlo.divide %arg1, %c :
// CHECK-NEXT: return %0, %1, %2 :
func.func @no_reciprocal(%x: tensor<4xf32>, %i: tensor<4xi32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xi32>) {
  %0 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %1 = stablehlo.divide %x, %0 : tensor<4xf32>
  %2 = stablehlo.constant dense<3.0e+38> : tensor<4xf32>
  %3 = stablehlo.divide %x, %2 : tensor<4xf32>
  %4 = stablehlo.constant dense<3> : tensor<4xi32>
  %5 = stablehlo.divide %i, %4 : tensor<4xi32>
  return %1, %3, %5 : tensor<4xf32>, tensor<4xf32>, tensor<4xi32>
}

// CHECK-LABEL: @constants(
// CHECK-NEXT: %cst = stablehlo.constant dense<3.000000e+00> :
// CHECK-NEXT: %0 = stablehlo.add %arg0, %cst :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<1.500000e+01> :
// CHECK-NEXT: %1 = stablehlo.multiply %arg1, %cst_0 :
// CHECK-NEXT: return %0, %1 :
func.func @constants(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense<1.0> : tensor<4xf32>
  %1 = stablehlo.add %x, %0 : tensor<4xf32>
  %2 = stablehlo.constant dense<2.0> : tensor<4xf32>
  %3 = stablehlo.add %1, %2 : tensor<4xf32>
  %4 = stablehlo.constant dense<3.0> : tensor<4xf32>
  %5 = stablehlo.multiply %y, %4 : tensor<4xf32>
  %6 = stablehlo.constant dense<5.0> : tensor<4xf32>
  %7 = stablehlo.multiply %5, %6 : tensor<4xf32>
  return %3, %7 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @constants_out_of_range_stay(
// CHECK-NEXT: %cst = stablehlo.constant dense<1.000000e+30> :
// CHECK-NEXT: %0 = stablehlo.multiply %arg0, %cst :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<1.000000e+30> :
// CHECK-NEXT: %1 = stablehlo.multiply %0, %cst_0 :
// CHECK-NEXT: %cst_1 = stablehlo.constant dense<3.000000e+38> :
// CHECK-NEXT: %2 = stablehlo.add %arg1, %cst_1 :
// CHECK-NEXT: %cst_2 = stablehlo.constant dense<3.000000e+38> :
// CHECK-NEXT: %3 = stablehlo.add %2, %cst_2 :
// CHECK-NEXT: return %1, %3 :
func.func @constants_out_of_range_stay(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense<1.0e+30> : tensor<4xf32>
  %1 = stablehlo.multiply %x, %0 : tensor<4xf32>
  %2 = stablehlo.constant dense<1.0e+30> : tensor<4xf32>
  %3 = stablehlo.multiply %1, %2 : tensor<4xf32>
  %4 = stablehlo.constant dense<3.0e+38> : tensor<4xf32>
  %5 = stablehlo.add %y, %4 : tensor<4xf32>
  %6 = stablehlo.constant dense<3.0e+38> : tensor<4xf32>
  %7 = stablehlo.add %5, %6 : tensor<4xf32>
  return %3, %7 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @factors(
// CHECK-NEXT: %0 = stablehlo.add %arg0, %arg2 :
// CHECK-NEXT: %1 = stablehlo.multiply %0, %arg1 :
// CHECK-NEXT: %2 = stablehlo.subtract %arg0, %arg2 :
// CHECK-NEXT: %3 = stablehlo.divide %2, %arg1 :
// CHECK-NEXT: return %1, %3 :
func.func @factors(%x: tensor<4xf32>, %w: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.multiply %x, %w : tensor<4xf32>
  %1 = stablehlo.multiply %w, %y : tensor<4xf32>
  %2 = stablehlo.add %0, %1 : tensor<4xf32>
  %3 = stablehlo.divide %x, %w : tensor<4xf32>
  %4 = stablehlo.divide %y, %w : tensor<4xf32>
  %5 = stablehlo.subtract %3, %4 : tensor<4xf32>
  return %2, %5 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @other_constants_stay(
// CHECK-NEXT: %cst = stablehlo.constant dense<1.000000e+00> :
// CHECK-NEXT: %0 = stablehlo.add %arg0, %cst :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<2.000000e+00> :
// CHECK-NEXT: %1 = stablehlo.subtract %arg1, %cst_0 :
// CHECK-NEXT: %cst_1 = stablehlo.constant dense<3.000000e+00> :
// CHECK-NEXT: %2 = stablehlo.multiply %arg2, %cst_1 :
// CHECK-NEXT: return %0, %1, %2 :
func.func @other_constants_stay(%x: tensor<4xf32>, %y: tensor<4xf32>, %w: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense<1.0> : tensor<4xf32>
  %1 = stablehlo.add %x, %0 : tensor<4xf32>
  %2 = stablehlo.constant dense<2.0> : tensor<4xf32>
  %3 = stablehlo.subtract %y, %2 : tensor<4xf32>
  %4 = stablehlo.constant dense<3.0> : tensor<4xf32>
  %5 = stablehlo.multiply %w, %4 : tensor<4xf32>
  return %1, %3, %5 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}
