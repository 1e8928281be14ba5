// RUN: hlo-opt %s --pipeline='convert-precision{to=f16 keep=%left}' | FileCheck %s
// RUN: hlo-opt %s --pipeline='convert-precision{to=bf16 io=true}' | FileCheck %s --check-prefix=IO

// CHECK-LABEL: @layer(%arg0: tensor<2x2xf32>) -> tensor<2x2xf32>
// CHECK-DAG: stablehlo.constant {{.*}} : tensor<2x2xf16>
// CHECK: stablehlo.dot_general {{.*}} : (tensor<2x2xf16>, tensor<2x2xf16>) -> tensor<2x2xf32>
// CHECK: stablehlo.tanh {{.*}} : tensor<2x2xf16>
// CHECK: stablehlo.cbrt {{.*}} : tensor<2x2xf32>
// IO-LABEL: @layer(%arg0: tensor<2x2xbf16>) -> tensor<2x2xbf16>
// IO: stablehlo.dot_general %arg0,
func.func @layer(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %w = stablehlo.constant dense<[[1.0, 0.1], [0.3, -2.0]]> : tensor<2x2xf32>
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = stablehlo.tanh %0 : tensor<2x2xf32>
  %left = stablehlo.cbrt %1 : tensor<2x2xf32>
  return %left : tensor<2x2xf32>
}

// CHECK-LABEL: @norm
// CHECK-NOT: f16
// CHECK: return
func.func @norm(%x: tensor<8xf32>) -> tensor<8xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.multiply %x, %x : tensor<8xf32>
  %1 = stablehlo.reduce(%0 init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<8xf32>, tensor<f32>) -> tensor<f32>
  %2 = stablehlo.rsqrt %1 : tensor<f32>
  %3 = stablehlo.broadcast_in_dim %2, dims = [] : (tensor<f32>) -> tensor<8xf32>
  %4 = stablehlo.multiply %x, %3 : tensor<8xf32>
  return %4 : tensor<8xf32>
}

// CHECK-LABEL: @mask
// CHECK: stablehlo.select {{.*}} tensor<8xf32>
// IO-LABEL: @mask
// IO: stablehlo.clamp
func.func @mask(%seen: tensor<8xi1>, %x: tensor<8xf32>) -> tensor<8xf32> {
  %least = stablehlo.constant dense<-3.40282347E+38> : tensor<8xf32>
  %0 = stablehlo.select %seen, %x, %least : tensor<8xi1>, tensor<8xf32>
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: @angle
// CHECK-NOT: f16
// CHECK: return
func.func @angle(%x: tensor<8xf32>) -> tensor<8xf32> {
  %0 = stablehlo.add %x, %x : tensor<8xf32>
  %1 = stablehlo.sine %0 : tensor<8xf32>
  return %1 : tensor<8xf32>
}

// The first value is only moved, so it is narrow. The second is computed from itself.
// CHECK-LABEL: @loop
// CHECK: stablehlo.while{{.*}} : tensor<i32>, tensor<8xf16>, tensor<8xf32>
func.func @loop(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %three = stablehlo.constant dense<3> : tensor<i32>
  %0:3 = stablehlo.while(%i = %zero, %y = %x, %sum = %x) : tensor<i32>, tensor<8xf32>, tensor<8xf32>
  cond {
    %1 = stablehlo.compare LT, %i, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %1 : tensor<i1>
  } do {
    %1 = stablehlo.add %i, %one : tensor<i32>
    %2 = stablehlo.reverse %y, dims = [0] : tensor<8xf32>
    %3 = stablehlo.subtract %sum, %2 : tensor<8xf32>
    stablehlo.return %1, %2, %3 : tensor<i32>, tensor<8xf32>, tensor<8xf32>
  }
  return %0#1, %0#2 : tensor<8xf32>, tensor<8xf32>
}
