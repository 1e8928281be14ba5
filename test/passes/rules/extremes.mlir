// RUN: hlo-opt %s --simplify='only=extremes' | FileCheck %s

// CHECK-LABEL: @idle(
// CHECK-NEXT: %0 = stablehlo.multiply %arg0, %arg0 :
// CHECK-NEXT: %c = stablehlo.constant dense<7> :
// CHECK-NEXT: %1 = stablehlo.and %arg1, %c :
// CHECK-NEXT: return %arg0, %arg0, %0, %1 :
func.func @idle(%x: tensor<4xf32>, %i: tensor<4xi32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xi32>) {
  %0 = stablehlo.constant dense<0xFF800000> : tensor<4xf32>
  %1 = stablehlo.maximum %x, %0 : tensor<4xf32>
  %2 = stablehlo.constant dense<0x7F800000> : tensor<4xf32>
  %3 = stablehlo.minimum %x, %2 : tensor<4xf32>
  %4 = stablehlo.multiply %x, %x : tensor<4xf32>
  %5 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %6 = stablehlo.maximum %4, %5 : tensor<4xf32>
  %7 = stablehlo.constant dense<7> : tensor<4xi32>
  %8 = stablehlo.and %i, %7 : tensor<4xi32>
  %9 = stablehlo.constant dense<9> : tensor<4xi32>
  %10 = stablehlo.minimum %8, %9 : tensor<4xi32>
  return %1, %3, %6, %10 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xi32>
}

// CHECK-LABEL: @needed(
// CHECK-NEXT: %cst = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %0 = stablehlo.maximum %arg0, %cst :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<0x7FC00000> :
// CHECK-NEXT: %1 = stablehlo.maximum %arg0, %cst_0 :
// CHECK-NEXT: %c = stablehlo.constant dense<7> :
// CHECK-NEXT: %2 = stablehlo.and %arg1, %c :
// CHECK-NEXT: %c_1 = stablehlo.constant dense<6> :
// CHECK-NEXT: %3 = stablehlo.minimum %2, %c_1 :
// CHECK-NEXT: %4 = stablehlo.abs %arg0 :
// CHECK-NEXT: %5 = stablehlo.abs %arg2 :
// CHECK-NEXT: %6 = stablehlo.negate %5 :
// CHECK-NEXT: %7 = stablehlo.maximum %4, %6 :
// CHECK-NEXT: return %0, %1, %3, %7 :
func.func @needed(%x: tensor<4xf32>, %i: tensor<4xi32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xi32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %1 = stablehlo.maximum %x, %0 : tensor<4xf32>
  %2 = stablehlo.constant dense<0x7FC00000> : tensor<4xf32>
  %3 = stablehlo.maximum %x, %2 : tensor<4xf32>
  %4 = stablehlo.constant dense<7> : tensor<4xi32>
  %5 = stablehlo.and %i, %4 : tensor<4xi32>
  %6 = stablehlo.constant dense<6> : tensor<4xi32>
  %7 = stablehlo.minimum %5, %6 : tensor<4xi32>
  %8 = stablehlo.abs %x : tensor<4xf32>
  %9 = stablehlo.abs %y : tensor<4xf32>
  %10 = stablehlo.negate %9 : tensor<4xf32>
  %11 = stablehlo.maximum %8, %10 : tensor<4xf32>
  return %1, %3, %7, %11 : tensor<4xf32>, tensor<4xf32>, tensor<4xi32>, tensor<4xf32>
}

// CHECK-LABEL: @idle_bounds(
// CHECK-NEXT: %c = stablehlo.constant dense<7> :
// CHECK-NEXT: %0 = stablehlo.and %arg0, %c :
// CHECK-NEXT: %c_0 = stablehlo.constant dense<7> :
// CHECK-NEXT: %1 = stablehlo.and %arg0, %c_0 :
// CHECK-NEXT: %c_1 = stablehlo.constant dense<5> :
// CHECK-NEXT: %2 = stablehlo.minimum %1, %c_1 :
// CHECK-NEXT: %c_2 = stablehlo.constant dense<7> :
// CHECK-NEXT: %3 = stablehlo.and %arg0, %c_2 :
// CHECK-NEXT: %c_3 = stablehlo.constant dense<3> :
// CHECK-NEXT: %4 = stablehlo.maximum %3, %c_3 :
// CHECK-NEXT: return %0, %2, %4 :
func.func @idle_bounds(%i: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %0 = stablehlo.constant dense<7> : tensor<4xi32>
  %1 = stablehlo.and %i, %0 : tensor<4xi32>
  %2 = stablehlo.constant dense<0> : tensor<4xi32>
  %3 = stablehlo.constant dense<9> : tensor<4xi32>
  %4 = stablehlo.clamp %2, %1, %3 : tensor<4xi32>
  %5 = stablehlo.constant dense<7> : tensor<4xi32>
  %6 = stablehlo.and %i, %5 : tensor<4xi32>
  %7 = stablehlo.constant dense<0> : tensor<4xi32>
  %8 = stablehlo.constant dense<5> : tensor<4xi32>
  %9 = stablehlo.clamp %7, %6, %8 : tensor<4xi32>
  %10 = stablehlo.constant dense<7> : tensor<4xi32>
  %11 = stablehlo.and %i, %10 : tensor<4xi32>
  %12 = stablehlo.constant dense<3> : tensor<4xi32>
  %13 = stablehlo.constant dense<9> : tensor<4xi32>
  %14 = stablehlo.clamp %12, %11, %13 : tensor<4xi32>
  return %4, %9, %14 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

// CHECK-LABEL: @weaker_bound(
// CHECK-NEXT: %cst = stablehlo.constant dense<2.000000e+00> :
// CHECK-NEXT: %0 = stablehlo.maximum %arg0, %cst :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<2.000000e+00> :
// CHECK-NEXT: %1 = stablehlo.maximum %arg1, %cst_0 :
// CHECK-NEXT: return %0, %1 :
func.func @weaker_bound(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense<1.0> : tensor<4xf32>
  %1 = stablehlo.maximum %x, %0 : tensor<4xf32>
  %2 = stablehlo.constant dense<2.0> : tensor<4xf32>
  %3 = stablehlo.maximum %1, %2 : tensor<4xf32>
  %4 = stablehlo.constant dense<2.0> : tensor<4xf32>
  %5 = stablehlo.maximum %y, %4 : tensor<4xf32>
  %6 = stablehlo.constant dense<1.0> : tensor<4xf32>
  %7 = stablehlo.maximum %5, %6 : tensor<4xf32>
  return %3, %7 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @clamps(
// CHECK-NEXT: %cst = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<6.000000e+00> :
// CHECK-NEXT: %0 = stablehlo.clamp %cst, %arg0, %cst_0 :
// CHECK-NEXT: %cst_1 = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %cst_2 = stablehlo.constant dense<6.000000e+00> :
// CHECK-NEXT: %1 = stablehlo.clamp %cst_1, %arg1, %cst_2 :
// CHECK-NEXT: return %0, %1 :
func.func @clamps(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %1 = stablehlo.maximum %x, %0 : tensor<4xf32>
  %2 = stablehlo.constant dense<6.0> : tensor<4xf32>
  %3 = stablehlo.minimum %1, %2 : tensor<4xf32>
  %4 = stablehlo.constant dense<6.0> : tensor<4xf32>
  %5 = stablehlo.minimum %y, %4 : tensor<4xf32>
  %6 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %7 = stablehlo.maximum %5, %6 : tensor<4xf32>
  return %3, %7 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @crossed_bounds_stay(
// CHECK-NEXT: %cst = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %0 = stablehlo.minimum %arg0, %cst :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<6.000000e+00> :
// CHECK-NEXT: %1 = stablehlo.maximum %0, %cst_0 :
// CHECK-NEXT: return %1 :
func.func @crossed_bounds_stay(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %1 = stablehlo.minimum %x, %0 : tensor<4xf32>
  %2 = stablehlo.constant dense<6.0> : tensor<4xf32>
  %3 = stablehlo.maximum %1, %2 : tensor<4xf32>
  return %3 : tensor<4xf32>
}

// CHECK-LABEL: @shared_maximum_stays(
// CHECK-NEXT: %cst = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %0 = stablehlo.maximum %arg0, %cst :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<6.000000e+00> :
// CHECK-NEXT: %1 = stablehlo.minimum %0, %cst_0 :
// CHECK-NEXT: return %0, %1 :
func.func @shared_maximum_stays(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %1 = stablehlo.maximum %x, %0 : tensor<4xf32>
  %2 = stablehlo.constant dense<6.0> : tensor<4xf32>
  %3 = stablehlo.minimum %1, %2 : tensor<4xf32>
  return %1, %3 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @scalar_bounds(
// CHECK-NEXT: %0 = stablehlo.clamp %arg0, %arg1, %arg2 :
// CHECK-NEXT: return %0 :
func.func @scalar_bounds(%s: tensor<f32>, %x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.broadcast_in_dim %s, dims = [] : (tensor<f32>) -> tensor<4xf32>
  %1 = stablehlo.clamp %0, %x, %y : tensor<4xf32>
  return %1 : tensor<4xf32>
}
