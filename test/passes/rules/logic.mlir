// RUN: hlo-opt %s --simplify='only=logic' | FileCheck %s

// CHECK-LABEL: @boolean_arithmetic(
// CHECK-NEXT: %0 = stablehlo.or %arg0, %arg1 :
// CHECK-NEXT: %1 = stablehlo.and %arg0, %arg1 :
// CHECK-NEXT: %2 = stablehlo.add %arg2, %arg3 :
// CHECK-NEXT: return %0, %1, %2 :
func.func @boolean_arithmetic(%p: tensor<4xi1>, %q: tensor<4xi1>, %i: tensor<4xi32>, %j: tensor<4xi32>) -> (tensor<4xi1>, tensor<4xi1>, tensor<4xi32>) {
  %0 = stablehlo.add %p, %q : tensor<4xi1>
  %1 = stablehlo.minimum %p, %q : tensor<4xi1>
  %2 = stablehlo.add %i, %j : tensor<4xi32>
  return %0, %1, %2 : tensor<4xi1>, tensor<4xi1>, tensor<4xi32>
}

// CHECK-LABEL: @constants(
// CHECK-NEXT: %c = stablehlo.constant dense<0> :
// CHECK-NEXT: %c_0 = stablehlo.constant dense<true> :
// CHECK-NEXT: %0 = stablehlo.not %arg0 :
// CHECK-NEXT: return %c, %arg1, %arg0, %c_0, %arg0, %0 :
func.func @constants(%i: tensor<4xi32>, %u: tensor<4xui8>, %p: tensor<4xi1>) -> (tensor<4xi32>, tensor<4xui8>, tensor<4xi32>, tensor<4xi1>, tensor<4xi32>, tensor<4xi32>) {
  %0 = stablehlo.constant dense<0> : tensor<4xi32>
  %1 = stablehlo.and %i, %0 : tensor<4xi32>
  %2 = stablehlo.constant dense<255> : tensor<4xui8>
  %3 = stablehlo.and %u, %2 : tensor<4xui8>
  %4 = stablehlo.constant dense<0> : tensor<4xi32>
  %5 = stablehlo.or %i, %4 : tensor<4xi32>
  %6 = stablehlo.constant dense<true> : tensor<4xi1>
  %7 = stablehlo.or %p, %6 : tensor<4xi1>
  %8 = stablehlo.constant dense<0> : tensor<4xi32>
  %9 = stablehlo.xor %i, %8 : tensor<4xi32>
  %10 = stablehlo.constant dense<-1> : tensor<4xi32>
  %11 = stablehlo.xor %i, %10 : tensor<4xi32>
  return %1, %3, %5, %7, %9, %11 : tensor<4xi32>, tensor<4xui8>, tensor<4xi32>, tensor<4xi1>, tensor<4xi32>, tensor<4xi32>
}

// CHECK-LABEL: @other_constants_stay(
// CHECK-NEXT: %c = stablehlo.constant dense<1> :
// CHECK-NEXT: %0 = stablehlo.and %arg0, %c :
// CHECK-NEXT: %c_0 = stablehlo.constant dense<127> :
// CHECK-NEXT: %1 = stablehlo.or %arg1, %c_0 :
// CHECK-NEXT: %c_1 = stablehlo.constant dense<1> :
// CHECK-NEXT: %2 = stablehlo.xor %arg0, %c_1 :
// CHECK-NEXT: return %0, %1, %2 :
func.func @other_constants_stay(%i: tensor<4xi32>, %u: tensor<4xui8>) -> (tensor<4xi32>, tensor<4xui8>, tensor<4xi32>) {
  %0 = stablehlo.constant dense<1> : tensor<4xi32>
  %1 = stablehlo.and %i, %0 : tensor<4xi32>
  %2 = stablehlo.constant dense<127> : tensor<4xui8>
  %3 = stablehlo.or %u, %2 : tensor<4xui8>
  %4 = stablehlo.constant dense<1> : tensor<4xi32>
  %5 = stablehlo.xor %i, %4 : tensor<4xi32>
  return %1, %3, %5 : tensor<4xi32>, tensor<4xui8>, tensor<4xi32>
}

// CHECK-LABEL: @same_operand(
// CHECK-NEXT: %c = stablehlo.constant dense<0> :
// CHECK-NEXT: return %arg0, %arg1, %c, %arg2 :
func.func @same_operand(%i: tensor<4xi32>, %x: tensor<4xf32>, %j: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xf32>, tensor<4xi32>, tensor<4xi32>) {
  %0 = stablehlo.and %i, %i : tensor<4xi32>
  %1 = stablehlo.maximum %x, %x : tensor<4xf32>
  %2 = stablehlo.xor %i, %i : tensor<4xi32>
  %3 = stablehlo.xor %i, %j : tensor<4xi32>
  %4 = stablehlo.xor %3, %i : tensor<4xi32>
  return %0, %1, %2, %4 : tensor<4xi32>, tensor<4xf32>, tensor<4xi32>, tensor<4xi32>
}

// CHECK-LABEL: @negations(
// CHECK-NEXT: %c = stablehlo.constant dense<0> :
// CHECK-NEXT: %c_0 = stablehlo.constant dense<true> :
// CHECK-NEXT: return %arg0, %c, %c_0 :
func.func @negations(%i: tensor<4xi32>, %p: tensor<4xi1>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi1>) {
  %0 = stablehlo.not %i : tensor<4xi32>
  %1 = stablehlo.not %0 : tensor<4xi32>
  %2 = stablehlo.not %i : tensor<4xi32>
  %3 = stablehlo.and %i, %2 : tensor<4xi32>
  %4 = stablehlo.not %p : tensor<4xi1>
  %5 = stablehlo.or %p, %4 : tensor<4xi1>
  return %1, %3, %5 : tensor<4xi32>, tensor<4xi32>, tensor<4xi1>
}

// CHECK-LABEL: @absorption(
// CHECK-NEXT: %0 = stablehlo.or %arg2, %arg3 :
// CHECK-NEXT: %1 = stablehlo.and %arg1, %arg0 :
// CHECK-NEXT: return %arg0, %0, %arg2, %1 :
func.func @absorption(%i: tensor<4xi32>, %j: tensor<4xi32>, %p: tensor<4xi1>, %q: tensor<4xi1>) -> (tensor<4xi32>, tensor<4xi1>, tensor<4xi1>, tensor<4xi32>) {
  %0 = stablehlo.or %i, %j : tensor<4xi32>
  %1 = stablehlo.and %i, %0 : tensor<4xi32>
  %2 = stablehlo.or %p, %q : tensor<4xi1>
  %3 = stablehlo.or %p, %2 : tensor<4xi1>
  %4 = stablehlo.and %p, %q : tensor<4xi1>
  %5 = stablehlo.or %p, %4 : tensor<4xi1>
  %6 = stablehlo.and %j, %i : tensor<4xi32>
  %7 = stablehlo.and %i, %6 : tensor<4xi32>
  return %1, %3, %5, %7 : tensor<4xi32>, tensor<4xi1>, tensor<4xi1>, tensor<4xi32>
}

// CHECK-LABEL: @unrelated_stays(
// CHECK-NEXT: %c = stablehlo.constant dense<3> :
// CHECK-NEXT: %0 = stablehlo.or %arg1, %c :
// CHECK-NEXT: %1 = stablehlo.and %arg0, %0 :
// CHECK-NEXT: %c_0 = stablehlo.constant dense<5> :
// CHECK-NEXT: %2 = stablehlo.and %arg1, %c_0 :
// CHECK-NEXT: %3 = stablehlo.or %arg0, %2 :
// CHECK-NEXT: return %1, %3 :
func.func @unrelated_stays(%i: tensor<4xi32>, %j: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %0 = stablehlo.constant dense<3> : tensor<4xi32>
  %1 = stablehlo.or %j, %0 : tensor<4xi32>
  %2 = stablehlo.and %i, %1 : tensor<4xi32>
  %3 = stablehlo.constant dense<5> : tensor<4xi32>
  %4 = stablehlo.and %j, %3 : tensor<4xi32>
  %5 = stablehlo.or %i, %4 : tensor<4xi32>
  return %2, %5 : tensor<4xi32>, tensor<4xi32>
}

// CHECK-LABEL: @de_morgan(
// CHECK-NEXT: %0 = stablehlo.or %arg0, %arg1 :
// CHECK-NEXT: %1 = stablehlo.not %0 :
// CHECK-NEXT: return %1 :
func.func @de_morgan(%p: tensor<4xi1>, %q: tensor<4xi1>) -> tensor<4xi1> {
  %0 = stablehlo.not %p : tensor<4xi1>
  %1 = stablehlo.not %q : tensor<4xi1>
  %2 = stablehlo.and %0, %1 : tensor<4xi1>
  return %2 : tensor<4xi1>
}

// CHECK-LABEL: @shared_negation_stays(
// CHECK-NEXT: %0 = stablehlo.not %arg0 :
// CHECK-NEXT: %1 = stablehlo.not %arg1 :
// CHECK-NEXT: %2 = stablehlo.or %0, %1 :
// CHECK-NEXT: return %0, %2 :
func.func @shared_negation_stays(%p: tensor<4xi1>, %q: tensor<4xi1>) -> (tensor<4xi1>, tensor<4xi1>) {
  %0 = stablehlo.not %p : tensor<4xi1>
  %1 = stablehlo.not %q : tensor<4xi1>
  %2 = stablehlo.or %0, %1 : tensor<4xi1>
  return %0, %2 : tensor<4xi1>, tensor<4xi1>
}
