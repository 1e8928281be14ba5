// RUN: hlo-opt %s --expand=target=iree | FileCheck %s

// CHECK-LABEL: @barrier_on_carried_value(
// CHECK-COUNT-2: stablehlo.while
// CHECK-NOT: optimization_barrier %iterArg
// CHECK-NOT: optimization_barrier {{.*}}, 
func.func @barrier_on_carried_value(%arg0: tensor<5x3xf32>, %arg1: tensor<5x3xf32>) -> (tensor<5x3xf32>, tensor<5x3xf32>) {
  %0 = stablehlo.slice %arg1 [4:5, 0:3] : (tensor<5x3xf32>) -> tensor<1x3xf32>
  %1 = stablehlo.reshape %0 : (tensor<1x3xf32>) -> tensor<3xf32>
  %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %cst_0 = stablehlo.constant dense<0.000000e+00> : tensor<5x3xf32>
  %c = stablehlo.constant dense<0> : tensor<i32>
  %c_1 = stablehlo.constant dense<5> : tensor<i32>
  %2 = stablehlo.slice %arg1 [0:1, 0:3] : (tensor<5x3xf32>) -> tensor<1x3xf32>
  %3 = stablehlo.reshape %2 : (tensor<1x3xf32>) -> tensor<3xf32>
  %c_2 = stablehlo.constant dense<1> : tensor<i32>
  %4:3 = stablehlo.while(%iterArg = %c, %iterArg_4 = %1, %iterArg_5 = %cst_0) : tensor<i32>, tensor<3xf32>, tensor<5x3xf32>
  cond {
    %10 = stablehlo.compare LT, %iterArg, %c_1, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %10 : tensor<i1>
  } do {
    %10 = stablehlo.dynamic_slice %arg0, %iterArg, %c, sizes = [1, 3] : (tensor<5x3xf32>, tensor<i32>, tensor<i32>) -> tensor<1x3xf32>
    %11 = stablehlo.reshape %10 : (tensor<1x3xf32>) -> tensor<3xf32>
    %12 = stablehlo.multiply %iterArg_4, %3 : tensor<3xf32>
    %13 = stablehlo.add %12, %11 : tensor<3xf32>
    %14 = stablehlo.tanh %13 : tensor<3xf32>
    %15 = stablehlo.reshape %iterArg_4 : (tensor<3xf32>) -> tensor<1x3xf32>
    %16 = stablehlo.dynamic_update_slice %iterArg_5, %15, %iterArg, %c : (tensor<5x3xf32>, tensor<1x3xf32>, tensor<i32>, tensor<i32>) -> tensor<5x3xf32>
    %17 = stablehlo.add %iterArg, %c_2 : tensor<i32>
    stablehlo.return %17, %14, %16 : tensor<i32>, tensor<3xf32>, tensor<5x3xf32>
  }
  %5 = stablehlo.add %4#1, %4#1 : tensor<3xf32>
  %cst_3 = stablehlo.constant dense<1.000000e+00> : tensor<3xf32>
  %6:4 = stablehlo.while(%iterArg = %c, %iterArg_4 = %cst_0, %iterArg_5 = %5, %iterArg_6 = %cst_0) : tensor<i32>, tensor<5x3xf32>, tensor<3xf32>, tensor<5x3xf32>
  cond {
    %10 = stablehlo.compare LT, %iterArg, %c_1, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %10 : tensor<i1>
  } do {
    %10 = stablehlo.subtract %c_1, %iterArg : tensor<i32>
    %11 = stablehlo.subtract %10, %c_2 : tensor<i32>
    %12 = stablehlo.dynamic_slice %4#2, %11, %c, sizes = [1, 3] : (tensor<5x3xf32>, tensor<i32>, tensor<i32>) -> tensor<1x3xf32>
    %13 = stablehlo.reshape %12 : (tensor<1x3xf32>) -> tensor<3xf32>
    %14 = stablehlo.dynamic_slice %arg0, %11, %c, sizes = [1, 3] : (tensor<5x3xf32>, tensor<i32>, tensor<i32>) -> tensor<1x3xf32>
    %15 = stablehlo.reshape %14 : (tensor<1x3xf32>) -> tensor<3xf32>
    %16:4 = stablehlo.optimization_barrier %arg1, %13, %15, %iterArg_5 : tensor<5x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>
    %17 = stablehlo.slice %16#0 [0:1, 0:3] : (tensor<5x3xf32>) -> tensor<1x3xf32>
    %18 = stablehlo.reshape %17 : (tensor<1x3xf32>) -> tensor<3xf32>
    %19 = stablehlo.multiply %16#1, %18 : tensor<3xf32>
    %20 = stablehlo.add %19, %16#2 : tensor<3xf32>
    %21 = stablehlo.tanh %20 : tensor<3xf32>
    %22 = stablehlo.add %cst_3, %21 : tensor<3xf32>
    %23 = stablehlo.subtract %cst_3, %21 : tensor<3xf32>
    %24 = stablehlo.multiply %22, %23 : tensor<3xf32>
    %25 = stablehlo.multiply %16#3, %24 : tensor<3xf32>
    %26 = stablehlo.multiply %16#1, %25 : tensor<3xf32>
    %27 = stablehlo.multiply %25, %18 : tensor<3xf32>
    %28 = stablehlo.reshape %26 : (tensor<3xf32>) -> tensor<1x3xf32>
    %29 = stablehlo.pad %28, %cst, low = [0, 0], high = [4, 0], interior = [0, 0] : (tensor<1x3xf32>, tensor<f32>) -> tensor<5x3xf32>
    %30 = stablehlo.add %iterArg_4, %29 : tensor<5x3xf32>
    %31 = stablehlo.reshape %25 : (tensor<3xf32>) -> tensor<1x3xf32>
    %32 = stablehlo.dynamic_update_slice %iterArg_6, %31, %11, %c : (tensor<5x3xf32>, tensor<1x3xf32>, tensor<i32>, tensor<i32>) -> tensor<5x3xf32>
    %33 = stablehlo.add %iterArg, %c_2 : tensor<i32>
    stablehlo.return %33, %30, %27, %32 : tensor<i32>, tensor<5x3xf32>, tensor<3xf32>, tensor<5x3xf32>
  }
  %7 = stablehlo.reshape %6#2 : (tensor<3xf32>) -> tensor<1x3xf32>
  %8 = stablehlo.pad %7, %cst, low = [4, 0], high = [0, 0], interior = [0, 0] : (tensor<1x3xf32>, tensor<f32>) -> tensor<5x3xf32>
  %9 = stablehlo.add %6#1, %8 : tensor<5x3xf32>
  return %6#3, %9 : tensor<5x3xf32>, tensor<5x3xf32>
}

// CHECK-LABEL: @computed(
// CHECK: optimization_barrier %arg0, %0
func.func @computed(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %0 = stablehlo.abs %x : tensor<2xf32>
  %1:2 = stablehlo.optimization_barrier %x, %0 : tensor<2xf32>, tensor<2xf32>
  return %1#0, %1#1 : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @variadic_reduce_of_splat(
// CHECK: optimization_barrier
func.func @variadic_reduce_of_splat(%x: tensor<4xi32>) -> (tensor<i32>, tensor<i32>) {
  %twos = stablehlo.constant dense<2> : tensor<4xi32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.reduce(%twos init: %one), (%x init: %one) across dimensions = [0]
    : (tensor<4xi32>, tensor<4xi32>, tensor<i32>, tensor<i32>) -> (tensor<i32>, tensor<i32>)
    reducer(%a: tensor<i32>, %b: tensor<i32>) (%c: tensor<i32>, %d: tensor<i32>) {
    %product = stablehlo.multiply %a, %b : tensor<i32>
    %most = stablehlo.maximum %c, %d : tensor<i32>
    stablehlo.return %product, %most : tensor<i32>, tensor<i32>
}
  return %0#0, %0#1 : tensor<i32>, tensor<i32>
}

// CHECK-LABEL: @of_other_constants(
// CHECK-NOT: optimization_barrier
func.func @of_other_constants(%x: tensor<4xi32>) -> (tensor<i32>, tensor<i32>) {
  %twos = stablehlo.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.reduce(%twos init: %one), (%x init: %one) across dimensions = [0]
    : (tensor<4xi32>, tensor<4xi32>, tensor<i32>, tensor<i32>) -> (tensor<i32>, tensor<i32>)
    reducer(%a: tensor<i32>, %b: tensor<i32>) (%c: tensor<i32>, %d: tensor<i32>) {
    %product = stablehlo.multiply %a, %b : tensor<i32>
    %most = stablehlo.maximum %c, %d : tensor<i32>
    stablehlo.return %product, %most : tensor<i32>, tensor<i32>
}
  return %0#0, %0#1 : tensor<i32>, tensor<i32>
}

// CHECK-LABEL: @indexed_strided_slice(
// CHECK: optimization_barrier
func.func @indexed_strided_slice(%x: tensor<4x3xf32>) -> tensor<4x2xf32> {
  %s = stablehlo.slice %x [0:4, 0:3:2] : (tensor<4x3xf32>) -> tensor<4x2xf32>
  %0 = stablehlo.reverse %s, dims = [0] : tensor<4x2xf32>
  return %0 : tensor<4x2xf32>
}

// CHECK-LABEL: @column(
// CHECK: optimization_barrier
func.func @column(%x: tensor<1x2x2xf32>) -> tensor<1x2x1xf32> {
  %s = stablehlo.slice %x [0:1, 0:2, 0:1] : (tensor<1x2x2xf32>) -> tensor<1x2x1xf32>
  %r = stablehlo.reverse %s, dims = [1] : tensor<1x2x1xf32>
  %0 = stablehlo.abs %r : tensor<1x2x1xf32>
  return %0 : tensor<1x2x1xf32>
}

// CHECK-LABEL: @contiguous(
// CHECK-NOT: optimization_barrier
func.func @contiguous(%x: tensor<4x3xf32>) -> tensor<4x2xf32> {
  %s = stablehlo.slice %x [0:4, 1:3] : (tensor<4x3xf32>) -> tensor<4x2xf32>
  %0 = stablehlo.reverse %s, dims = [0] : tensor<4x2xf32>
  return %0 : tensor<4x2xf32>
}

// CHECK-LABEL: @padded_interior_pad(
// CHECK: optimization_barrier
func.func @padded_interior_pad(%x: tensor<2x2xf32>) -> tensor<3x5xf32> {
  %c = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.pad %x, %c, low = [0, 0], high = [0, 2], interior = [0, 1]
    : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x5xf32>
  %1 = stablehlo.pad %0, %c, low = [1, 0], high = [0, 0], interior = [0, 0]
    : (tensor<2x5xf32>, tensor<f32>) -> tensor<3x5xf32>
  return %1 : tensor<3x5xf32>
}

// CHECK-LABEL: @edges_only(
// CHECK-NOT: optimization_barrier
func.func @edges_only(%x: tensor<2x2xf32>) -> tensor<3x5xf32> {
  %c = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.pad %x, %c, low = [0, 0], high = [0, 3], interior = [0, 0]
    : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x5xf32>
  %1 = stablehlo.pad %0, %c, low = [1, 0], high = [0, 0], interior = [0, 0]
    : (tensor<2x5xf32>, tensor<f32>) -> tensor<3x5xf32>
  return %1 : tensor<3x5xf32>
}
