// RUN: hlo-opt %s --pipeline='unroll{max-ops=12}' | FileCheck %s

// CHECK-LABEL: @three_trips
// CHECK-NOT: stablehlo.while
// CHECK-COUNT-3: stablehlo.tanh
// CHECK-NEXT: return
func.func @three_trips(%x: tensor<2xf32>) -> tensor<2xf32> {
  %first = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %last = stablehlo.constant dense<3> : tensor<i32>
  %n, %0 = stablehlo.while(%i = %first, %y = %x) : tensor<i32>, tensor<2xf32>
  cond {
    %more = stablehlo.compare LT, %i, %last : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %z = stablehlo.tanh %y : tensor<2xf32>
    stablehlo.return %j, %z : tensor<i32>, tensor<2xf32>
  }
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @too_many_ops
// CHECK: stablehlo.while
func.func @too_many_ops(%x: tensor<2xf32>) -> tensor<2xf32> {
  %first = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %last = stablehlo.constant dense<5> : tensor<i32>
  %n, %0 = stablehlo.while(%i = %first, %y = %x) : tensor<i32>, tensor<2xf32>
  cond {
    %more = stablehlo.compare LT, %i, %last : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %z = stablehlo.tanh %y : tensor<2xf32>
    stablehlo.return %j, %z : tensor<i32>, tensor<2xf32>
  }
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @unknown_count
// CHECK: stablehlo.while
func.func @unknown_count(%x: tensor<2xf32>, %last: tensor<i32>) -> tensor<2xf32> {
  %first = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %n, %0 = stablehlo.while(%i = %first, %y = %x) : tensor<i32>, tensor<2xf32>
  cond {
    %more = stablehlo.compare LT, %i, %last : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %z = stablehlo.tanh %y : tensor<2xf32>
    stablehlo.return %j, %z : tensor<i32>, tensor<2xf32>
  }
  return %0 : tensor<2xf32>
}
