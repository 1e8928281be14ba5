// RUN: hlo-opt %s --split-input-file -p optimize | FileCheck %s

// CHECK-LABEL: @size_beside_constant
// CHECK: stablehlo.concatenate
func.func @size_beside_constant(%x: tensor<?xf32>) -> tensor<?x4xf32> {
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %rows = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
  %columns = stablehlo.constant dense<4> : tensor<1xi32>
  %shape = stablehlo.concatenate %rows, %columns, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %0 = stablehlo.dynamic_broadcast_in_dim %x, %shape, dims = [0] : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x4xf32>
  return %0 : tensor<?x4xf32>
}

// -----

// CHECK-LABEL: @negative_term
// CHECK-NOT: stablehlo.negate
// CHECK: stablehlo.multiply
func.func @negative_term(%x: tensor<?xf32>) -> tensor<?xf32> {
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %minus = stablehlo.constant dense<-1> : tensor<i32>
  %most = stablehlo.constant dense<64> : tensor<i32>
  %term = stablehlo.multiply %n, %minus : tensor<i32>
  %rest = stablehlo.add %term, %most : tensor<i32>
  %shape = stablehlo.reshape %rest : (tensor<i32>) -> tensor<1xi32>
  %0 = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

// CHECK-LABEL: @size_as_argument
// CHECK: stablehlo.multiply %arg0
// CHECK: stablehlo.negate %arg1
func.func @size_as_argument(%n: tensor<i32> {jax.global_constant = "n"}, %i: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
  %minus = stablehlo.constant dense<-1> : tensor<i32>
  %0 = stablehlo.multiply %n, %minus : tensor<i32>
  %1 = stablehlo.multiply %i, %minus : tensor<i32>
  return %0, %1 : tensor<i32>, tensor<i32>
}
