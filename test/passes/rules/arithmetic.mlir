// RUN: hlo-opt %s --simplify='only=arithmetic' | FileCheck %s

// CHECK-LABEL: @neutral_elements(
// CHECK-NEXT: return %arg0, %arg0, %arg0, %arg0, %arg0, %arg1, %arg1 :
func.func @neutral_elements(%x: tensor<4xf32>, %i: tensor<4xi32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xi32>, tensor<4xi32>) {
  %0 = stablehlo.constant dense<-0.0> : tensor<4xf32>
  %1 = stablehlo.add %x, %0 : tensor<4xf32>
  %2 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %3 = stablehlo.subtract %x, %2 : tensor<4xf32>
  %4 = stablehlo.constant dense<1.0> : tensor<4xf32>
  %5 = stablehlo.multiply %4, %x : tensor<4xf32>
  %6 = stablehlo.constant dense<1.0> : tensor<4xf32>
  %7 = stablehlo.divide %x, %6 : tensor<4xf32>
  %8 = stablehlo.constant dense<1.0> : tensor<4xf32>
  %9 = stablehlo.power %x, %8 : tensor<4xf32>
  %10 = stablehlo.constant dense<0> : tensor<4xi32>
  %11 = stablehlo.add %i, %10 : tensor<4xi32>
  %12 = stablehlo.constant dense<0> : tensor<4xi32>
  %13 = stablehlo.subtract %i, %12 : tensor<4xi32>
  return %1, %3, %5, %7, %9, %11, %13 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xi32>, tensor<4xi32>
}

// CHECK-LABEL: @zeros_of_the_other_sign_stay(
// CHECK-NEXT: %cst = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %0 = stablehlo.add %arg0, %cst :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<-0.000000e+00> :
// CHECK-NEXT: %1 = stablehlo.subtract %arg0, %cst_0 :
// CHECK-NEXT: return %0, %1 :
func.func @zeros_of_the_other_sign_stay(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %1 = stablehlo.add %x, %0 : tensor<4xf32>
  %2 = stablehlo.constant dense<-0.0> : tensor<4xf32>
  %3 = stablehlo.subtract %x, %2 : tensor<4xf32>
  return %1, %3 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @complex_one_stays(
// CHECK-NEXT: %cst = stablehlo.constant dense<(1.000000e+00,0.000000e+00)> :
// CHECK-NEXT: %0 = stablehlo.multiply %arg0, %cst :
// CHECK-NEXT: return %0 :
func.func @complex_one_stays(%z: tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>> {
  %0 = stablehlo.constant dense<(1.0, 0.0)> : tensor<4xcomplex<f32>>
  %1 = stablehlo.multiply %z, %0 : tensor<4xcomplex<f32>>
  return %1 : tensor<4xcomplex<f32>>
}

// CHECK-LABEL: @doubling(
// CHECK-NEXT: %0 = stablehlo.add %arg0, %arg0 :
// CHECK-NEXT: return %0 :
func.func @doubling(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.constant dense<2.0> : tensor<4xf32>
  %1 = stablehlo.multiply %x, %0 : tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: @shared_two_stays(
// CHECK-NEXT: %cst = stablehlo.constant dense<2.000000e+00> :
// CHECK-NEXT: %0 = stablehlo.multiply %arg0, %cst :
// CHECK-NEXT: %1 = stablehlo.multiply %arg1, %cst :
// CHECK-NEXT: return %0, %1 :
func.func @shared_two_stays(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense<2.0> : tensor<4xf32>
  %1 = stablehlo.multiply %x, %0 : tensor<4xf32>
  %2 = stablehlo.multiply %y, %0 : tensor<4xf32>
  return %1, %2 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @times_zero(
// CHECK-NEXT: %c = stablehlo.constant dense<0> :
// CHECK-NEXT: %cst = stablehlo.constant dense<0.000000e+00> :
// CHECK-NEXT: %0 = stablehlo.multiply %arg1, %cst :
// CHECK-NEXT: return %c, %0 :
func.func @times_zero(%i: tensor<4xi32>, %x: tensor<4xf32>) -> (tensor<4xi32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense<0> : tensor<4xi32>
  %1 = stablehlo.multiply %i, %0 : tensor<4xi32>
  %2 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %3 = stablehlo.multiply %x, %2 : tensor<4xf32>
  return %1, %3 : tensor<4xi32>, tensor<4xf32>
}

// CHECK-LABEL: @minus_itself(
// CHECK-NEXT: %c = stablehlo.constant dense<0> :
// CHECK-NEXT: %0 = stablehlo.subtract %arg1, %arg1 :
// CHECK-NEXT: return %c, %0 :
func.func @minus_itself(%i: tensor<4xi32>, %x: tensor<4xf32>) -> (tensor<4xi32>, tensor<4xf32>) {
  %0 = stablehlo.subtract %i, %i : tensor<4xi32>
  %1 = stablehlo.subtract %x, %x : tensor<4xf32>
  return %0, %1 : tensor<4xi32>, tensor<4xf32>
}

// CHECK-LABEL: @cancel(
// CHECK-NEXT: return %arg0, %arg0 :
func.func @cancel(%i: tensor<4xi32>, %j: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %0 = stablehlo.add %i, %j : tensor<4xi32>
  %1 = stablehlo.subtract %0, %j : tensor<4xi32>
  %2 = stablehlo.subtract %i, %j : tensor<4xi32>
  %3 = stablehlo.add %2, %j : tensor<4xi32>
  return %1, %3 : tensor<4xi32>, tensor<4xi32>
}

// CHECK-LABEL: @floats_do_not_cancel(
// CHECK-NEXT: %0 = stablehlo.add %arg0, %arg1 :
// CHECK-NEXT: %1 = stablehlo.subtract %0, %arg1 :
// CHECK-NEXT: %2 = stablehlo.subtract %arg0, %arg1 :
// CHECK-NEXT: %3 = stablehlo.add %2, %arg1 :
// CHECK-NEXT: return %1, %3 :
func.func @floats_do_not_cancel(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.add %x, %y : tensor<4xf32>
  %1 = stablehlo.subtract %0, %y : tensor<4xf32>
  %2 = stablehlo.subtract %x, %y : tensor<4xf32>
  %3 = stablehlo.add %2, %y : tensor<4xf32>
  return %1, %3 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @offsets_wrap(
// CHECK-NEXT: %c = stablehlo.constant dense<-56> :
// CHECK-NEXT: %0 = stablehlo.add %arg0, %c :
// CHECK-NEXT: %c_0 = stablehlo.constant dense<253> :
// CHECK-NEXT: %1 = stablehlo.add %arg1, %c_0 :
// CHECK-NEXT: return %0, %1 :
func.func @offsets_wrap(%k: tensor<4xi8>, %u: tensor<4xui8>) -> (tensor<4xi8>, tensor<4xui8>) {
  %0 = stablehlo.constant dense<100> : tensor<4xi8>
  %1 = stablehlo.add %k, %0 : tensor<4xi8>
  %2 = stablehlo.constant dense<-100> : tensor<4xi8>
  %3 = stablehlo.subtract %1, %2 : tensor<4xi8>
  %4 = stablehlo.constant dense<5> : tensor<4xui8>
  %5 = stablehlo.subtract %u, %4 : tensor<4xui8>
  %6 = stablehlo.constant dense<2> : tensor<4xui8>
  %7 = stablehlo.add %5, %6 : tensor<4xui8>
  return %3, %7 : tensor<4xi8>, tensor<4xui8>
}

// CHECK-LABEL: @float_offsets_stay(
// CHECK-NEXT: %cst = stablehlo.constant dense<1.000000e+00> :
// CHECK-NEXT: %0 = stablehlo.add %arg0, %cst :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<3.000000e+00> :
// CHECK-NEXT: %1 = stablehlo.subtract %0, %cst_0 :
// CHECK-NEXT: %cst_1 = stablehlo.constant dense<2.000000e+00> :
// CHECK-NEXT: %2 = stablehlo.subtract %arg0, %cst_1 :
// CHECK-NEXT: %cst_2 = stablehlo.constant dense<5.000000e+00> :
// CHECK-NEXT: %3 = stablehlo.add %2, %cst_2 :
// CHECK-NEXT: return %1, %3 :
func.func @float_offsets_stay(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense<1.0> : tensor<4xf32>
  %1 = stablehlo.add %x, %0 : tensor<4xf32>
  %2 = stablehlo.constant dense<3.0> : tensor<4xf32>
  %3 = stablehlo.subtract %1, %2 : tensor<4xf32>
  %4 = stablehlo.constant dense<2.0> : tensor<4xf32>
  %5 = stablehlo.subtract %x, %4 : tensor<4xf32>
  %6 = stablehlo.constant dense<5.0> : tensor<4xf32>
  %7 = stablehlo.add %5, %6 : tensor<4xf32>
  return %3, %7 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @constants_combine(
// CHECK-NEXT: %c = stablehlo.constant dense<44> :
// CHECK-NEXT: %0 = stablehlo.multiply %arg0, %c :
// CHECK-NEXT: %c_0 = stablehlo.constant dense<2> :
// CHECK-NEXT: %1 = stablehlo.and %arg1, %c_0 :
// CHECK-NEXT: return %0, %1 :
func.func @constants_combine(%k: tensor<4xi8>, %i: tensor<4xi32>) -> (tensor<4xi8>, tensor<4xi32>) {
  %0 = stablehlo.constant dense<100> : tensor<4xi8>
  %1 = stablehlo.multiply %k, %0 : tensor<4xi8>
  %2 = stablehlo.constant dense<3> : tensor<4xi8>
  %3 = stablehlo.multiply %1, %2 : tensor<4xi8>
  %4 = stablehlo.constant dense<3> : tensor<4xi32>
  %5 = stablehlo.and %4, %i : tensor<4xi32>
  %6 = stablehlo.constant dense<6> : tensor<4xi32>
  %7 = stablehlo.and %6, %5 : tensor<4xi32>
  return %3, %7 : tensor<4xi8>, tensor<4xi32>
}

// CHECK-LABEL: @mixed_or_float_constants_stay(
// CHECK-NEXT: %c = stablehlo.constant dense<2> :
// CHECK-NEXT: %0 = stablehlo.add %arg0, %c :
// CHECK-NEXT: %c_0 = stablehlo.constant dense<3> :
// CHECK-NEXT: %1 = stablehlo.multiply %0, %c_0 :
// CHECK-NEXT: %cst = stablehlo.constant dense<3.000000e+00> :
// CHECK-NEXT: %2 = stablehlo.multiply %arg1, %cst :
// CHECK-NEXT: %cst_1 = stablehlo.constant dense<5.000000e+00> :
// CHECK-NEXT: %3 = stablehlo.multiply %2, %cst_1 :
// CHECK-NEXT: return %1, %3 :
func.func @mixed_or_float_constants_stay(%i: tensor<4xi32>, %x: tensor<4xf32>) -> (tensor<4xi32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense<2> : tensor<4xi32>
  %1 = stablehlo.add %i, %0 : tensor<4xi32>
  %2 = stablehlo.constant dense<3> : tensor<4xi32>
  %3 = stablehlo.multiply %1, %2 : tensor<4xi32>
  %4 = stablehlo.constant dense<3.0> : tensor<4xf32>
  %5 = stablehlo.multiply %x, %4 : tensor<4xf32>
  %6 = stablehlo.constant dense<5.0> : tensor<4xf32>
  %7 = stablehlo.multiply %5, %6 : tensor<4xf32>
  return %3, %7 : tensor<4xi32>, tensor<4xf32>
}

// CHECK-LABEL: @shared_inner_op_stays(
// CHECK-NEXT: %c = stablehlo.constant dense<1> :
// CHECK-NEXT: %0 = stablehlo.add %arg0, %c :
// CHECK-NEXT: %c_0 = stablehlo.constant dense<2> :
// CHECK-NEXT: %1 = stablehlo.add %0, %c_0 :
// CHECK-NEXT: return %0, %1 :
func.func @shared_inner_op_stays(%i: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %0 = stablehlo.constant dense<1> : tensor<4xi32>
  %1 = stablehlo.add %i, %0 : tensor<4xi32>
  %2 = stablehlo.constant dense<2> : tensor<4xi32>
  %3 = stablehlo.add %1, %2 : tensor<4xi32>
  return %1, %3 : tensor<4xi32>, tensor<4xi32>
}

// CHECK-LABEL: @remainders(
// CHECK-NEXT: %c = stablehlo.constant dense<7> :
// CHECK-NEXT: %0 = stablehlo.and %arg0, %c :
// CHECK-NEXT: %c_0 = stablehlo.constant dense<7> :
// CHECK-NEXT: %1 = stablehlo.and %arg0, %c_0 :
// CHECK-NEXT: %c_1 = stablehlo.constant dense<7> :
// CHECK-NEXT: %2 = stablehlo.remainder %1, %c_1 :
// CHECK-NEXT: %c_2 = stablehlo.constant dense<0> :
// CHECK-NEXT: %cst = stablehlo.constant dense<1.000000e+00> :
// CHECK-NEXT: %3 = stablehlo.remainder %arg1, %cst :
// CHECK-NEXT: return %0, %2, %c_2, %3 :
func.func @remainders(%i: tensor<4xi32>, %x: tensor<4xf32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xf32>) {
  %0 = stablehlo.constant dense<7> : tensor<4xi32>
  %1 = stablehlo.and %i, %0 : tensor<4xi32>
  %2 = stablehlo.constant dense<8> : tensor<4xi32>
  %3 = stablehlo.remainder %1, %2 : tensor<4xi32>
  %4 = stablehlo.constant dense<7> : tensor<4xi32>
  %5 = stablehlo.and %i, %4 : tensor<4xi32>
  %6 = stablehlo.constant dense<7> : tensor<4xi32>
  %7 = stablehlo.remainder %5, %6 : tensor<4xi32>
  %8 = stablehlo.constant dense<1> : tensor<4xi32>
  %9 = stablehlo.remainder %i, %8 : tensor<4xi32>
  %10 = stablehlo.constant dense<1.0> : tensor<4xf32>
  %11 = stablehlo.remainder %x, %10 : tensor<4xf32>
  return %3, %7, %9, %11 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xf32>
}

// CHECK-LABEL: @shifts(
// CHECK-NEXT: %c = stablehlo.constant dense<7> :
// CHECK-NEXT: %0 = stablehlo.shift_left %arg0, %c :
// CHECK-NEXT: %c_0 = stablehlo.constant dense<3> :
// CHECK-NEXT: %1 = stablehlo.shift_right_arithmetic %arg0, %c_0 :
// CHECK-NEXT: return %arg0, %0, %1 :
func.func @shifts(%i: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %0 = stablehlo.constant dense<0> : tensor<4xi32>
  %1 = stablehlo.shift_left %i, %0 : tensor<4xi32>
  %2 = stablehlo.constant dense<3> : tensor<4xi32>
  %3 = stablehlo.shift_left %i, %2 : tensor<4xi32>
  %4 = stablehlo.constant dense<4> : tensor<4xi32>
  %5 = stablehlo.shift_left %3, %4 : tensor<4xi32>
  %6 = stablehlo.constant dense<1> : tensor<4xi32>
  %7 = stablehlo.shift_right_arithmetic %i, %6 : tensor<4xi32>
  %8 = stablehlo.constant dense<2> : tensor<4xi32>
  %9 = stablehlo.shift_right_arithmetic %7, %8 : tensor<4xi32>
  return %1, %5, %9 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

// CHECK-LABEL: @long_or_mixed_shifts_stay(
// CHECK-NEXT: %c = stablehlo.constant dense<20> :
// CHECK-NEXT: %0 = stablehlo.shift_left %arg0, %c :
// CHECK-NEXT: %c_0 = stablehlo.constant dense<20> :
// CHECK-NEXT: %1 = stablehlo.shift_left %0, %c_0 :
// CHECK-NEXT: %c_1 = stablehlo.constant dense<3> :
// CHECK-NEXT: %2 = stablehlo.shift_left %arg0, %c_1 :
// CHECK-NEXT: %c_2 = stablehlo.constant dense<3> :
// CHECK-NEXT: %3 = stablehlo.shift_right_logical %2, %c_2 :
// CHECK-NEXT: return %1, %3 :
func.func @long_or_mixed_shifts_stay(%i: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %0 = stablehlo.constant dense<20> : tensor<4xi32>
  %1 = stablehlo.shift_left %i, %0 : tensor<4xi32>
  %2 = stablehlo.constant dense<20> : tensor<4xi32>
  %3 = stablehlo.shift_left %1, %2 : tensor<4xi32>
  %4 = stablehlo.constant dense<3> : tensor<4xi32>
  %5 = stablehlo.shift_left %i, %4 : tensor<4xi32>
  %6 = stablehlo.constant dense<3> : tensor<4xi32>
  %7 = stablehlo.shift_right_logical %5, %6 : tensor<4xi32>
  return %3, %7 : tensor<4xi32>, tensor<4xi32>
}

// CHECK-LABEL: @powers(
// CHECK-NEXT: %cst = stablehlo.constant dense<1.000000e+00> :
// CHECK-NEXT: %0 = stablehlo.multiply %arg0, %arg0 :
// CHECK-NEXT: %cst_0 = stablehlo.constant dense<2.000000e+00> :
// CHECK-NEXT: %1 = stablehlo.power %arg1, %cst_0 :
// CHECK-NEXT: %cst_1 = stablehlo.constant dense<3.000000e+00> :
// CHECK-NEXT: %2 = stablehlo.power %arg0, %cst_1 :
// CHECK-NEXT: %cst_2 = stablehlo.constant dense<(2.000000e+00,0.000000e+00)> :
// CHECK-NEXT: %3 = stablehlo.power %arg2, %cst_2 :
// CHECK-NEXT: return %cst, %0, %1, %2, %3 :
func.func @powers(%x: tensor<4xf32>, %d: tensor<4xf64>, %z: tensor<4xcomplex<f32>>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf64>, tensor<4xf32>, tensor<4xcomplex<f32>>) {
  %0 = stablehlo.constant dense<0.0> : tensor<4xf32>
  %1 = stablehlo.power %x, %0 : tensor<4xf32>
  %2 = stablehlo.constant dense<2.0> : tensor<4xf32>
  %3 = stablehlo.power %x, %2 : tensor<4xf32>
  %4 = stablehlo.constant dense<2.0> : tensor<4xf64>
  %5 = stablehlo.power %d, %4 : tensor<4xf64>
  %6 = stablehlo.constant dense<3.0> : tensor<4xf32>
  %7 = stablehlo.power %x, %6 : tensor<4xf32>
  %8 = stablehlo.constant dense<(2.0, 0.0)> : tensor<4xcomplex<f32>>
  %9 = stablehlo.power %z, %8 : tensor<4xcomplex<f32>>
  return %1, %3, %5, %7, %9 : tensor<4xf32>, tensor<4xf32>, tensor<4xf64>, tensor<4xf32>, tensor<4xcomplex<f32>>
}

// CHECK-LABEL: @absolute_values(
// CHECK-NEXT: %0 = stablehlo.abs %arg0 :
// CHECK-NEXT: %1 = stablehlo.convert %arg2 :
// CHECK-NEXT: %2 = stablehlo.multiply %arg1, %arg1 :
// CHECK-NEXT: return %0, %1, %2 :
func.func @absolute_values(%i: tensor<4xi32>, %x: tensor<4xf32>, %u: tensor<4xui8>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xf32>) {
  %0 = stablehlo.abs %i : tensor<4xi32>
  %1 = stablehlo.abs %0 : tensor<4xi32>
  %2 = stablehlo.convert %u : (tensor<4xui8>) -> tensor<4xi32>
  %3 = stablehlo.abs %2 : tensor<4xi32>
  %4 = stablehlo.abs %x : tensor<4xf32>
  %5 = stablehlo.abs %x : tensor<4xf32>
  %6 = stablehlo.multiply %4, %5 : tensor<4xf32>
  return %1, %3, %6 : tensor<4xi32>, tensor<4xi32>, tensor<4xf32>
}

// CHECK-LABEL: @abs_clears_the_sign_of_a_nan(
// CHECK-NEXT: %0 = stablehlo.multiply %arg0, %arg0 :
// CHECK-NEXT: %1 = stablehlo.abs %0 :
// INPUT 0: dense<[0xFFC00000, 1.0]> : tensor<2xf32>
func.func @abs_clears_the_sign_of_a_nan(%x: tensor<2xf32>) -> tensor<2xi1> {
  %0 = stablehlo.multiply %x, %x : tensor<2xf32>
  %1 = stablehlo.abs %0 : tensor<2xf32>
  %2 = stablehlo.compare LT, %x, %1, TOTALORDER : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  return %2 : tensor<2xi1>
}

// CHECK-LABEL: @needed_abs_stays(
// CHECK-NEXT: %0 = stablehlo.multiply %arg0, %arg0 :
// CHECK-NEXT: %1 = stablehlo.abs %0 :
// CHECK-NEXT: %cst = stablehlo.constant dense<-0.000000e+00> :
// CHECK-NEXT: %2 = stablehlo.maximum %arg1, %cst :
// CHECK-NEXT: %3 = stablehlo.abs %2 :
// CHECK-NEXT: %4 = stablehlo.abs %arg2 :
// CHECK-NEXT: %5 = stablehlo.abs %arg2 :
// CHECK-NEXT: %6 = stablehlo.multiply %4, %5 :
// CHECK-NEXT: return %1, %3, %6 :
func.func @needed_abs_stays(%i: tensor<4xi32>, %x: tensor<4xf32>, %z: tensor<4xcomplex<f32>>) -> (tensor<4xi32>, tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.multiply %i, %i : tensor<4xi32>
  %1 = stablehlo.abs %0 : tensor<4xi32>
  %2 = stablehlo.constant dense<-0.0> : tensor<4xf32>
  %3 = stablehlo.maximum %x, %2 : tensor<4xf32>
  %4 = stablehlo.abs %3 : tensor<4xf32>
  %5 = stablehlo.abs %z : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  %6 = stablehlo.abs %z : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  %7 = stablehlo.multiply %5, %6 : tensor<4xf32>
  return %1, %4, %7 : tensor<4xi32>, tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @roundings(
// CHECK-NEXT: %0 = stablehlo.floor %arg0 :
// CHECK-NEXT: %1 = stablehlo.sign %arg0 :
// CHECK-NEXT: %2 = stablehlo.sign %arg1 :
// CHECK-NEXT: %3 = stablehlo.sign %2 :
// CHECK-NEXT: return %0, %1, %3 :
func.func @roundings(%x: tensor<4xf32>, %z: tensor<4xcomplex<f32>>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xcomplex<f32>>) {
  %0 = stablehlo.floor %x : tensor<4xf32>
  %1 = stablehlo.ceil %0 : tensor<4xf32>
  %2 = stablehlo.sign %x : tensor<4xf32>
  %3 = stablehlo.sign %2 : tensor<4xf32>
  %4 = stablehlo.sign %z : tensor<4xcomplex<f32>>
  %5 = stablehlo.sign %4 : tensor<4xcomplex<f32>>
  return %1, %3, %5 : tensor<4xf32>, tensor<4xf32>, tensor<4xcomplex<f32>>
}

// CHECK-LABEL: @with_nan(
// CHECK-NEXT: %[[NAN:.*]] = stablehlo.constant dense<0x7FC00000>
// CHECK-NEXT: return %[[NAN]], %[[NAN]]
func.func @with_nan(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %nan = stablehlo.constant dense<0x7FC00000> : tensor<2xf32>
  %0 = stablehlo.subtract %x, %nan : tensor<2xf32>
  %1 = stablehlo.divide %nan, %x : tensor<2xf32>
  return %0, %1 : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @with_infinity(
// CHECK: stablehlo.maximum
// CHECK: stablehlo.divide
func.func @with_infinity(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %inf = stablehlo.constant dense<0x7F800000> : tensor<2xf32>
  %0 = stablehlo.maximum %x, %inf : tensor<2xf32>
  %1 = stablehlo.divide %inf, %x : tensor<2xf32>
  return %0, %1 : tensor<2xf32>, tensor<2xf32>
}
