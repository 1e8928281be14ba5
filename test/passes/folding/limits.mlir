// RUN: hlo-opt %s --fold='max-growth=16' | FileCheck %s
// RUN: hlo-opt %s --fold='max-work=10' | FileCheck %s --check-prefix=IDLE
// UNCHECKED: the splats are too large to run

// CHECK-LABEL: @splats_of_any_size
// CHECK-NEXT: stablehlo.constant dense<120000> : tensor<60000x60000xi64>
// CHECK-NEXT: stablehlo.constant dense<432000000000000> : tensor<i64>
// CHECK-NEXT: return
func.func @splats_of_any_size() -> (tensor<60000x60000xi64>, tensor<i64>) {
  %zero = stablehlo.constant dense<0> : tensor<i64>
  %one = stablehlo.constant dense<1> : tensor<i64>
  %ones = stablehlo.broadcast_in_dim %one, dims = [] : (tensor<i64>) -> tensor<60000x60000xi64>
  %twos = stablehlo.add %ones, %ones : tensor<60000x60000xi64>
  %0 = stablehlo.dot %ones, %twos : (tensor<60000x60000xi64>, tensor<60000x60000xi64>) -> tensor<60000x60000xi64>
  %1 = stablehlo.reduce(%0 init: %zero) applies stablehlo.add across dimensions = [0, 1] : (tensor<60000x60000xi64>, tensor<i64>) -> tensor<i64>
  return %0, %1 : tensor<60000x60000xi64>, tensor<i64>
}

// CHECK-LABEL: @large_iota_stays_and_is_read
// CHECK-NEXT: stablehlo.iota
// CHECK-NEXT: stablehlo.constant dense<[7, 8]>
func.func @large_iota_stays_and_is_read() -> (tensor<100xi32>, tensor<2xi32>) {
  %0 = stablehlo.iota dim = 0 : tensor<100xi32>
  %1 = stablehlo.slice %0 [7:9] : (tensor<100xi32>) -> tensor<2xi32>
  return %0, %1 : tensor<100xi32>, tensor<2xi32>
}

// CHECK-LABEL: @repetitions_stay_a_broadcast
// CHECK-NEXT: stablehlo.constant dense<[0, -1]>
// CHECK-NEXT: stablehlo.broadcast_in_dim
// CHECK-NEXT: return
func.func @repetitions_stay_a_broadcast() -> tensor<100x2xi32> {
  %0 = stablehlo.iota dim = 1 : tensor<100x2xi32>
  %1 = stablehlo.negate %0 : tensor<100x2xi32>
  return %1 : tensor<100x2xi32>
}

// CHECK-LABEL: @weight_with_one_user
// CHECK-NEXT: stablehlo.constant dense<{{\[\[}}1, 3], [2, 4]]>
// CHECK-NEXT: return
// IDLE-LABEL: @weight_with_one_user
// IDLE: stablehlo.transpose
// IDLE-LABEL: @weight_with_two_users
func.func @weight_with_one_user() -> tensor<2x2xi64> {
  %w = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi64>
  %0 = stablehlo.transpose %w, dims = [1, 0] : (tensor<2x2xi64>) -> tensor<2x2xi64>
  return %0 : tensor<2x2xi64>
}

// CHECK-LABEL: @weight_with_two_users
// CHECK: stablehlo.transpose
func.func @weight_with_two_users() -> (tensor<2x2xi64>, tensor<2x2xi64>) {
  %w = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi64>
  %0 = stablehlo.transpose %w, dims = [1, 0] : (tensor<2x2xi64>) -> tensor<2x2xi64>
  return %w, %0 : tensor<2x2xi64>, tensor<2x2xi64>
}

// CHECK-LABEL: @large_resource
// CHECK: dense_resource<weight>
// CHECK: stablehlo.negate
func.func @large_resource() -> tensor<5xi32> {
  %w = stablehlo.constant dense_resource<weight> : tensor<5xi32>
  %0 = stablehlo.negate %w : tensor<5xi32>
  return %0 : tensor<5xi32>
}

{-# dialect_resources: {builtin: {weight: "0x040000000100000002000000030000000400000005000000"}} #-}
