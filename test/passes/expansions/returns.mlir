// RUN: hlo-opt %s --expand=target=iree | FileCheck %s

// CHECK-LABEL: @returned_and_updated(
// CHECK: %[[KEPT:.*]] = stablehlo.optimization_barrier %arg0
// CHECK-NEXT: return %[[KEPT]]
func.func @returned_and_updated(%x: tensor<4xf32>, %u: tensor<2xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %c = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.dynamic_update_slice %x, %u, %c : (tensor<4xf32>, tensor<2xf32>, tensor<i32>) -> tensor<4xf32>
  return %x, %0 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @only_updated(
// CHECK-NOT: optimization_barrier
func.func @only_updated(%x: tensor<4xf32>, %u: tensor<2xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %c = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.dynamic_update_slice %x, %u, %c : (tensor<4xf32>, tensor<2xf32>, tensor<i32>) -> tensor<4xf32>
  return %0, %0 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @returned_across_loop(
// CHECK: stablehlo.while
// CHECK: %[[COPY:.*]] = stablehlo.select
// CHECK-NEXT: return %[[COPY]]
func.func @returned_across_loop(%x: tensor<3xf32>, %y: tensor<3xf32>) -> (tensor<3xf32>, tensor<i32>, tensor<3xf32>) {
  %2 = stablehlo.negate %x : tensor<3xf32>
  %3 = stablehlo.abs %y : tensor<3xf32>
  %c = stablehlo.constant dense<4> : tensor<i32>
  %c_0 = stablehlo.constant dense<-2> : tensor<i32>
  %c_1 = stablehlo.constant dense<2> : tensor<i32>
  %4:2 = stablehlo.while(%i = %c_0, %v = %2) : tensor<i32>, tensor<3xf32>
  cond {
    %5 = stablehlo.compare LE, %i, %c : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %5 : tensor<i1>
  } do {
    %5 = stablehlo.add %i, %c_1 : tensor<i32>
    %6 = stablehlo.add %v, %3 : tensor<3xf32>
    stablehlo.return %5, %6 : tensor<i32>, tensor<3xf32>
  }
  return %3, %4#0, %4#1 : tensor<3xf32>, tensor<i32>, tensor<3xf32>
}

// CHECK-LABEL: @counted(
// CHECK-NOT: select
func.func @counted(%x: tensor<3xf32>, %y: tensor<3xf32>) -> (tensor<3xf32>, tensor<i32>, tensor<3xf32>) {
  %2 = stablehlo.negate %x : tensor<3xf32>
  %3 = stablehlo.abs %y : tensor<3xf32>
  %c = stablehlo.constant dense<4> : tensor<i32>
  %c_0 = stablehlo.constant dense<-2> : tensor<i32>
  %c_1 = stablehlo.constant dense<2> : tensor<i32>
  %4:2 = stablehlo.while(%i = %c_0, %v = %2) : tensor<i32>, tensor<3xf32>
  cond {
    %5 = stablehlo.compare LT, %i, %c : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %5 : tensor<i1>
  } do {
    %5 = stablehlo.add %i, %c_1 : tensor<i32>
    %6 = stablehlo.add %v, %3 : tensor<3xf32>
    stablehlo.return %5, %6 : tensor<i32>, tensor<3xf32>
  }
  return %3, %4#0, %4#1 : tensor<3xf32>, tensor<i32>, tensor<3xf32>
}
