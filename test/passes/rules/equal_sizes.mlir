// RUN: hlo-opt %s --split-input-file --simplify='only=dynamic' | FileCheck %s

// CHECK-LABEL: @count_divided_again(
// CHECK-NEXT: return %arg0
func.func @count_divided_again(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %0 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x?xf32>) -> tensor<i32>
  %1 = stablehlo.get_dimension_size %x, dim = 1 : (tensor<?x?xf32>) -> tensor<i32>
  %rows = stablehlo.reshape %0 : (tensor<i32>) -> tensor<1xi32>
  %columns = stablehlo.reshape %1 : (tensor<i32>) -> tensor<1xi32>
  %count = stablehlo.multiply %rows, %columns : tensor<1xi32>
  %rest = stablehlo.divide %count, %rows : tensor<1xi32>
  %shape = stablehlo.concatenate %rows, %rest, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %2 = stablehlo.dynamic_reshape %x, %shape : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %2 : tensor<?x?xf32>
}

// -----

// CHECK-LABEL: @choices(
// CHECK: %[[N:.*]] = stablehlo.get_dimension_size %arg0, dim = 0
// CHECK: %[[EITHER:.*]] = stablehlo.select
// CHECK: %[[OTHER_WAY:.*]] = stablehlo.select
// CHECK: return %[[N]], %[[EITHER]], %[[OTHER_WAY]] :
func.func @choices(%x: tensor<?x?xf32>) -> (tensor<i32>, tensor<i32>, tensor<i32>) {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x?xf32>) -> tensor<i32>
  %m = stablehlo.get_dimension_size %x, dim = 1 : (tensor<?x?xf32>) -> tensor<i32>
  %y = stablehlo.dot_general %x, %x, contracting_dims = [1] x [1] : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %also_n = stablehlo.get_dimension_size %y, dim = 1 : (tensor<?x?xf32>) -> tensor<i32>
  %n_is_one = stablehlo.compare EQ, %n, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %m_is_one = stablehlo.compare EQ, %m, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %same = stablehlo.select %n_is_one, %also_n, %n : tensor<i1>, tensor<i32>
  %either = stablehlo.select %n_is_one, %m, %n : tensor<i1>, tensor<i32>
  %again = stablehlo.select %n_is_one, %either, %n : tensor<i1>, tensor<i32>
  %other_way = stablehlo.select %m_is_one, %either, %m : tensor<i1>, tensor<i32>
  return %same, %again, %other_way : tensor<i32>, tensor<i32>, tensor<i32>
}

// -----

// CHECK-LABEL: @remainder_and_narrow_type(
// CHECK-COUNT-2: stablehlo.select
func.func @remainder_and_narrow_type(%x: tensor<?xf32>) -> (tensor<i32>, tensor<i32>) {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %two = stablehlo.constant dense<2> : tensor<i32>
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %is_one = stablehlo.compare EQ, %n, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %half = stablehlo.divide %n, %two : tensor<i32>
  %even = stablehlo.multiply %half, %two : tensor<i32>
  %0 = stablehlo.select %is_one, %even, %n : tensor<i1>, tensor<i32>
  %byte = stablehlo.convert %n : (tensor<i32>) -> tensor<i8>
  %wrapped = stablehlo.convert %byte : (tensor<i8>) -> tensor<i32>
  %1 = stablehlo.select %is_one, %wrapped, %n : tensor<i1>, tensor<i32>
  return %0, %1 : tensor<i32>, tensor<i32>
}

// -----

// CHECK-LABEL: @traced(
// CHECK-NEXT: %[[JOINED:.*]] = stablehlo.concatenate
// CHECK-NEXT: %[[N:.*]] = stablehlo.get_dimension_size %arg0, dim = 1
// CHECK-NEXT: %[[SUM:.*]] = stablehlo.get_dimension_size %[[JOINED]], dim = 0
// CHECK-NEXT: return %[[N]], %[[SUM]] :
func.func @traced(%x: tensor<?x?xf32>) -> (tensor<i32>, tensor<i32>) {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.concatenate %x, %x, dim = 0 : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %1 = stablehlo.clamp %zero, %0, %zero : (tensor<f32>, tensor<?x?xf32>, tensor<f32>) -> tensor<?x?xf32>
  %2 = stablehlo.reduce(%1 init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<?x?xf32>, tensor<f32>) -> tensor<?xf32>
  %3 = stablehlo.get_dimension_size %2, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %4 = stablehlo.get_dimension_size %1, dim = 0 : (tensor<?x?xf32>) -> tensor<i32>
  return %3, %4 : tensor<i32>, tensor<i32>
}
