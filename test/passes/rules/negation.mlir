// RUN: hlo-opt %s --simplify='only=negation' | FileCheck %s

// CHECK-LABEL: @cancel(
// CHECK-NEXT: %0 = stablehlo.multiply %arg0, %arg1 :
// CHECK-NEXT: %1 = stablehlo.abs %arg0 :
// CHECK-NEXT: %2 = stablehlo.cosine %arg1 :
// CHECK-NEXT: return %arg0, %0, %1, %2 :
func.func @cancel(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.negate %x : tensor<4xf32>
  %1 = stablehlo.negate %0 : tensor<4xf32>
  %2 = stablehlo.negate %x : tensor<4xf32>
  %3 = stablehlo.negate %y : tensor<4xf32>
  %4 = stablehlo.multiply %2, %3 : tensor<4xf32>
  %5 = stablehlo.negate %x : tensor<4xf32>
  %6 = stablehlo.abs %5 : tensor<4xf32>
  %7 = stablehlo.negate %y : tensor<4xf32>
  %8 = stablehlo.cosine %7 : tensor<4xf32>
  return %1, %4, %6, %8 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @into_sums(
// CHECK-NEXT: %0 = stablehlo.subtract %arg0, %arg1 :
// CHECK-NEXT: %1 = stablehlo.add %arg0, %arg2 :
// CHECK-NEXT: return %0, %1 :
func.func @into_sums(%x: tensor<4xf32>, %y: tensor<4xf32>, %w: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.negate %y : tensor<4xf32>
  %1 = stablehlo.add %x, %0 : tensor<4xf32>
  %2 = stablehlo.negate %w : tensor<4xf32>
  %3 = stablehlo.subtract %x, %2 : tensor<4xf32>
  return %1, %3 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @from_constants(
// CHECK-NEXT: %0 = stablehlo.negate %arg0 :
// CHECK-NEXT: %1 = stablehlo.negate %arg1 :
// CHECK-NEXT: %2 = stablehlo.negate %arg2 :
// CHECK-NEXT: return %0, %1, %2 :
func.func @from_constants(%x: tensor<4xf32>, %i: tensor<4xi32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xi32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense<-0.0> : tensor<4xf32>
  %1 = stablehlo.subtract %0, %x : tensor<4xf32>
  %2 = stablehlo.constant dense<0> : tensor<4xi32>
  %3 = stablehlo.subtract %2, %i : tensor<4xi32>
  %4 = stablehlo.constant dense<-1.0> : tensor<4xf32>
  %5 = stablehlo.multiply %y, %4 : tensor<4xf32>
  return %1, %3, %5 : tensor<4xf32>, tensor<4xi32>, tensor<4xf32>
}

// CHECK-LABEL: @positive_zero_minus_stays(
// CHECK-NEXT: %cst = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %0 = stablehlo.subtract %cst, %arg0 :
// CHECK-NEXT: return %0 :
func.func @positive_zero_minus_stays(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %1 = stablehlo.subtract %0, %x : tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: @differences(
// CHECK-NEXT: %0 = stablehlo.subtract %arg1, %arg0 :
// CHECK-NEXT: %1 = stablehlo.subtract %arg2, %arg3 :
// CHECK-NEXT: %2 = stablehlo.negate %1 :
// CHECK-NEXT: return %0, %2 :
func.func @differences(%i: tensor<4xi32>, %j: tensor<4xi32>, %x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xi32>, tensor<4xf32>) {
  %0 = stablehlo.subtract %i, %j : tensor<4xi32>
  %1 = stablehlo.negate %0 : tensor<4xi32>
  %2 = stablehlo.subtract %x, %y : tensor<4xf32>
  %3 = stablehlo.negate %2 : tensor<4xf32>
  return %1, %3 : tensor<4xi32>, tensor<4xf32>
}

// CHECK-LABEL: @into_constants(
// CHECK-NEXT: %cst = stablehlo.constant dense<-3.000000e+00> :
// CHECK-NEXT: %0 = stablehlo.multiply %arg0, %cst :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<-5.000000e+00> :
// CHECK-NEXT: %1 = stablehlo.divide %arg1, %cst_0 :
// CHECK-NEXT: %c = stablehlo.constant dense<253> :
// CHECK-NEXT: %2 = stablehlo.multiply %arg2, %c :
// CHECK-NEXT: return %0, %1, %2 :
func.func @into_constants(%x: tensor<4xf32>, %y: tensor<4xf32>, %u: tensor<4xui8>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xui8>) {
  %0 = stablehlo.constant dense<3.0> : tensor<4xf32>
  %1 = stablehlo.multiply %x, %0 : tensor<4xf32>
  %2 = stablehlo.negate %1 : tensor<4xf32>
  %3 = stablehlo.negate %y : tensor<4xf32>
  %4 = stablehlo.constant dense<5.0> : tensor<4xf32>
  %5 = stablehlo.divide %3, %4 : tensor<4xf32>
  %6 = stablehlo.constant dense<3> : tensor<4xui8>
  %7 = stablehlo.multiply %u, %6 : tensor<4xui8>
  %8 = stablehlo.negate %7 : tensor<4xui8>
  return %2, %5, %8 : tensor<4xf32>, tensor<4xf32>, tensor<4xui8>
}

// CHECK-LABEL: @sinks_into_a_sum(
// CHECK-NEXT: %0 = stablehlo.multiply %arg1, %arg2 :
// CHECK-NEXT: %1 = stablehlo.subtract %arg0, %0 :
// CHECK-NEXT: %2 = stablehlo.divide %arg2, %arg1 :
// CHECK-NEXT: %3 = stablehlo.add %arg0, %2 :
// CHECK-NEXT: return %1, %3 :
func.func @sinks_into_a_sum(%w: tensor<4xf32>, %x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.negate %x : tensor<4xf32>
  %1 = stablehlo.multiply %0, %y : tensor<4xf32>
  %2 = stablehlo.add %w, %1 : tensor<4xf32>
  %3 = stablehlo.negate %x : tensor<4xf32>
  %4 = stablehlo.divide %y, %3 : tensor<4xf32>
  %5 = stablehlo.subtract %w, %4 : tensor<4xf32>
  return %2, %5 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @integer_division_stays(
// CHECK-NEXT: %0 = stablehlo.negate %arg0 :
// CHECK-NEXT: %1 = stablehlo.negate %arg1 :
// CHECK-NEXT: %2 = stablehlo.divide %0, %1 :
// CHECK-NEXT: %c = stablehlo.constant dense<3> :
// CHECK-NEXT: %3 = stablehlo.divide %arg1, %c :
// CHECK-NEXT: %4 = stablehlo.negate %3 :
// CHECK-NEXT: return %2, %4 :
func.func @integer_division_stays(%i: tensor<4xi32>, %j: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %0 = stablehlo.negate %i : tensor<4xi32>
  %1 = stablehlo.negate %j : tensor<4xi32>
  %2 = stablehlo.divide %0, %1 : tensor<4xi32>
  %3 = stablehlo.constant dense<3> : tensor<4xi32>
  %4 = stablehlo.divide %j, %3 : tensor<4xi32>
  %5 = stablehlo.negate %4 : tensor<4xi32>
  return %2, %5 : tensor<4xi32>, tensor<4xi32>
}

// CHECK-LABEL: @complex_stays(
// CHECK-NEXT: %0 = stablehlo.negate %arg0 :
// CHECK-NEXT: %1 = stablehlo.negate %arg0 :
// CHECK-NEXT: %2 = stablehlo.multiply %0, %1 :
// CHECK-NEXT: %3 = stablehlo.negate %arg0 :
// CHECK-NEXT: %4 = stablehlo.cosine %3 :
// CHECK-NEXT: return %2, %4 :
func.func @complex_stays(%z: tensor<4xcomplex<f32>>) -> (tensor<4xcomplex<f32>>, tensor<4xcomplex<f32>>) {
  %0 = stablehlo.negate %z : tensor<4xcomplex<f32>>
  %1 = stablehlo.negate %z : tensor<4xcomplex<f32>>
  %2 = stablehlo.multiply %0, %1 : tensor<4xcomplex<f32>>
  %3 = stablehlo.negate %z : tensor<4xcomplex<f32>>
  %4 = stablehlo.cosine %3 : tensor<4xcomplex<f32>>
  return %2, %4 : tensor<4xcomplex<f32>>, tensor<4xcomplex<f32>>
}

// CHECK-LABEL: @shared_negation_stays(
// CHECK-NEXT: %0 = stablehlo.negate %arg0 :
// CHECK-NEXT: %1 = stablehlo.multiply %0, %arg1 :
// CHECK-NEXT: return %0, %1 :
func.func @shared_negation_stays(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.negate %x : tensor<4xf32>
  %1 = stablehlo.multiply %0, %y : tensor<4xf32>
  return %0, %1 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @lowest_factor_is_its_own_negation(
// CHECK-NEXT: %c = stablehlo.constant dense<-8> :
// CHECK-NEXT: %0 = stablehlo.multiply %arg0, %c :
// CHECK-NEXT: return %0 :
func.func @lowest_factor_is_its_own_negation(%x: tensor<4xi4>) -> tensor<4xi4> {
  %c = stablehlo.constant dense<-8> : tensor<4xi4>
  %0 = stablehlo.multiply %x, %c : tensor<4xi4>
  %1 = stablehlo.negate %0 : tensor<4xi4>
  return %1 : tensor<4xi4>
}
