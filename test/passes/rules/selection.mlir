// RUN: hlo-opt %s --simplify='only=selection' | FileCheck %s

// CHECK-LABEL: @known(
// CHECK-NEXT: return %arg0, %arg1, %arg0 :
func.func @known(%x: tensor<4xf32>, %y: tensor<4xf32>, %p: tensor<4xi1>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense<true> : tensor<4xi1>
  %1 = stablehlo.select %0, %x, %y : tensor<4xi1>, tensor<4xf32>
  %2 = stablehlo.constant dense<false> : tensor<i1>
  %3 = stablehlo.select %2, %x, %y : tensor<i1>, tensor<4xf32>
  %4 = stablehlo.select %p, %x, %x : tensor<4xi1>, tensor<4xf32>
  return %1, %3, %4 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @negated(
// CHECK-NEXT: %0 = stablehlo.select %arg0, %arg2, %arg1 :
// CHECK-NEXT: return %0 :
func.func @negated(%p: tensor<4xi1>, %x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.not %p : tensor<4xi1>
  %1 = stablehlo.select %0, %x, %y : tensor<4xi1>, tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: @nested(
// CHECK-NEXT: %0 = stablehlo.select %arg0, %arg1, %arg3 :
// CHECK-NEXT: %1 = stablehlo.select %arg0, %arg1, %arg3 :
// CHECK-NEXT: return %0, %1 :
func.func @nested(%p: tensor<4xi1>, %x: tensor<4xf32>, %y: tensor<4xf32>, %w: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.select %p, %x, %y : tensor<4xi1>, tensor<4xf32>
  %1 = stablehlo.select %p, %0, %w : tensor<4xi1>, tensor<4xf32>
  %2 = stablehlo.select %p, %y, %w : tensor<4xi1>, tensor<4xf32>
  %3 = stablehlo.select %p, %x, %2 : tensor<4xi1>, tensor<4xf32>
  return %1, %3 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @other_predicate_stays(
// CHECK-NEXT: %0 = stablehlo.select %arg1, %arg2, %arg3 :
// CHECK-NEXT: %1 = stablehlo.select %arg0, %0, %arg4 :
// CHECK-NEXT: return %1 :
func.func @other_predicate_stays(%p: tensor<4xi1>, %q: tensor<4xi1>, %x: tensor<4xf32>, %y: tensor<4xf32>, %w: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.select %q, %x, %y : tensor<4xi1>, tensor<4xf32>
  %1 = stablehlo.select %p, %0, %w : tensor<4xi1>, tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: @scalar_predicate(
// CHECK-NEXT: %0 = stablehlo.select %arg0, %arg1, %arg2 :
// CHECK-NEXT: %1 = stablehlo.broadcast_in_dim %arg3, dims = [0] :
// CHECK-NEXT: %2 = stablehlo.select %1, %arg1, %arg2 :
// CHECK-NEXT: return %0, %2 :
func.func @scalar_predicate(%b: tensor<i1>, %x: tensor<4xf32>, %y: tensor<4xf32>, %e: tensor<1xi1>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.broadcast_in_dim %b, dims = [] : (tensor<i1>) -> tensor<4xi1>
  %1 = stablehlo.select %0, %x, %y : tensor<4xi1>, tensor<4xf32>
  %2 = stablehlo.broadcast_in_dim %e, dims = [0] : (tensor<1xi1>) -> tensor<4xi1>
  %3 = stablehlo.select %2, %x, %y : tensor<4xi1>, tensor<4xf32>
  return %1, %3 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @booleans(
// CHECK-NEXT: %0 = stablehlo.and %arg0, %arg1 :
// CHECK-NEXT: %1 = stablehlo.or %arg0, %arg1 :
// CHECK-NEXT: %2 = stablehlo.not %arg0 :
// CHECK-NEXT: %c = stablehlo.constant dense<false> :
// CHECK-NEXT: %3 = stablehlo.select %arg2, %arg1, %c :
// CHECK-NEXT: return %0, %1, %2, %3 :
func.func @booleans(%p: tensor<4xi1>, %q: tensor<4xi1>, %b: tensor<i1>) -> (tensor<4xi1>, tensor<4xi1>, tensor<4xi1>, tensor<4xi1>) {
  %0 = stablehlo.constant dense<false> : tensor<4xi1>
  %1 = stablehlo.select %p, %q, %0 : tensor<4xi1>, tensor<4xi1>
  %2 = stablehlo.constant dense<true> : tensor<4xi1>
  %3 = stablehlo.select %p, %2, %q : tensor<4xi1>, tensor<4xi1>
  %4 = stablehlo.constant dense<false> : tensor<4xi1>
  %5 = stablehlo.constant dense<true> : tensor<4xi1>
  %6 = stablehlo.select %p, %4, %5 : tensor<4xi1>, tensor<4xi1>
  %7 = stablehlo.constant dense<false> : tensor<4xi1>
  %8 = stablehlo.select %b, %q, %7 : tensor<i1>, tensor<4xi1>
  return %1, %3, %6, %8 : tensor<4xi1>, tensor<4xi1>, tensor<4xi1>, tensor<4xi1>
}

// CHECK-LABEL: @one_or_zero(
// CHECK-NEXT: %0 = stablehlo.convert %arg0 :
// CHECK-NEXT: %cst = stablehlo.constant dense<1.000000e+00> :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<-0.000000e+00> :
// CHECK-NEXT: %1 = stablehlo.select %arg0, %cst, %cst_0 :
// CHECK-NEXT: %c = stablehlo.constant dense<1> :
// CHECK-NEXT: %c_1 = stablehlo.constant dense<0> :
// CHECK-NEXT: %2 = stablehlo.select %arg1, %c, %c_1 :
// CHECK-NEXT: return %0, %1, %2 :
func.func @one_or_zero(%p: tensor<4xi1>, %b: tensor<i1>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xi32>) {
  %0 = stablehlo.constant dense<1.0> : tensor<4xf32>
  %1 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %2 = stablehlo.select %p, %0, %1 : tensor<4xi1>, tensor<4xf32>
  %3 = stablehlo.constant dense<1.0> : tensor<4xf32>
  %4 = stablehlo.constant dense<-0.0> : tensor<4xf32>
  %5 = stablehlo.select %p, %3, %4 : tensor<4xi1>, tensor<4xf32>
  %6 = stablehlo.constant dense<1> : tensor<4xi32>
  %7 = stablehlo.constant dense<0> : tensor<4xi32>
  %8 = stablehlo.select %b, %6, %7 : tensor<i1>, tensor<4xi32>
  return %2, %5, %8 : tensor<4xf32>, tensor<4xf32>, tensor<4xi32>
}

// CHECK-LABEL: @extremes(
// CHECK-NEXT: %0 = stablehlo.minimum %arg0, %arg1 :
// CHECK-NEXT: %1 = stablehlo.maximum %arg1, %arg0 :
// CHECK-NEXT: return %0, %1, %arg1 :
func.func @extremes(%i: tensor<4xi32>, %j: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %0 = stablehlo.compare LT, %i, %j : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi1>
  %1 = stablehlo.select %0, %i, %j : tensor<4xi1>, tensor<4xi32>
  %2 = stablehlo.compare LE, %i, %j : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi1>
  %3 = stablehlo.select %2, %j, %i : tensor<4xi1>, tensor<4xi32>
  %4 = stablehlo.compare EQ, %i, %j : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi1>
  %5 = stablehlo.select %4, %i, %j : tensor<4xi1>, tensor<4xi32>
  return %1, %3, %5 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

// CHECK-LABEL: @float_extreme_stays(
// CHECK-NEXT: %0 = stablehlo.compare LT, %arg0, %arg1 :
// CHECK-NEXT: %1 = stablehlo.select %0, %arg0, %arg1 :
// CHECK-NEXT: return %1 :
func.func @float_extreme_stays(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.compare LT, %x, %y : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %1 = stablehlo.select %0, %x, %y : tensor<4xi1>, tensor<4xf32>
  return %1 : tensor<4xf32>
}
