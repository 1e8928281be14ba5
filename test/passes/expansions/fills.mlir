// RUN: hlo-opt %s --expand=target=iree | FileCheck %s

// CHECK-LABEL: @wide_fill_of_pad(
// CHECK-COUNT-2: stablehlo.select
func.func @wide_fill_of_pad(%x: tensor<2x3xf64>, %y: tensor<2x3xf64>) -> (tensor<2x4xf64>, tensor<2x4xf64>) {
  %c = stablehlo.constant dense<0.1> : tensor<f64>
  %0 = stablehlo.pad %x, %c, low = [0, 1], high = [0, 0], interior = [0, 0]
    : (tensor<2x3xf64>, tensor<f64>) -> tensor<2x4xf64>
  %1 = stablehlo.pad %y, %c, low = [0, 1], high = [0, 0], interior = [0, 0]
    : (tensor<2x3xf64>, tensor<f64>) -> tensor<2x4xf64>
  return %0, %1 : tensor<2x4xf64>, tensor<2x4xf64>
}

// CHECK-LABEL: @with_zero(
// CHECK-NOT: select
func.func @with_zero(%x: tensor<2x3xf64>, %y: tensor<2x3xf64>) -> (tensor<2x4xf64>, tensor<2x4xf64>) {
  %c = stablehlo.constant dense<0.0> : tensor<f64>
  %0 = stablehlo.pad %x, %c, low = [0, 1], high = [0, 0], interior = [0, 0]
    : (tensor<2x3xf64>, tensor<f64>) -> tensor<2x4xf64>
  %1 = stablehlo.pad %y, %c, low = [0, 1], high = [0, 0], interior = [0, 0]
    : (tensor<2x3xf64>, tensor<f64>) -> tensor<2x4xf64>
  return %0, %1 : tensor<2x4xf64>, tensor<2x4xf64>
}

// CHECK-LABEL: @narrow(
// CHECK-NOT: select
func.func @narrow(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>) -> (tensor<2x4xf32>, tensor<2x4xf32>) {
  %c = stablehlo.constant dense<0.1> : tensor<f32>
  %0 = stablehlo.pad %x, %c, low = [0, 1], high = [0, 0], interior = [0, 0]
    : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x4xf32>
  %1 = stablehlo.pad %y, %c, low = [0, 1], high = [0, 0], interior = [0, 0]
    : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x4xf32>
  return %0, %1 : tensor<2x4xf32>, tensor<2x4xf32>
}

// CHECK-LABEL: @wide_fill_of_window(
// CHECK: stablehlo.pad
// CHECK: reduce_window"({{.*}}) <{window_dimensions
func.func @wide_fill_of_window(%x: tensor<4xf64>, %y: tensor<4xf64>) -> (tensor<4xf64>, tensor<4xf64>) {
  %init = stablehlo.constant dense<0.1> : tensor<f64>
  %0 = "stablehlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 2>,
    padding = dense<[[1, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<f64>, %b: tensor<f64>):
    %c = stablehlo.maximum %a, %b : tensor<f64>
    stablehlo.return %c : tensor<f64>
  }) : (tensor<4xf64>, tensor<f64>) -> tensor<4xf64>
  %1 = "stablehlo.reduce_window"(%y, %init) <{window_dimensions = array<i64: 2>,
    padding = dense<[[1, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<f64>, %b: tensor<f64>):
    %c = stablehlo.maximum %a, %b : tensor<f64>
    stablehlo.return %c : tensor<f64>
  }) : (tensor<4xf64>, tensor<f64>) -> tensor<4xf64>
  return %0, %1 : tensor<4xf64>, tensor<4xf64>
}

// CHECK-LABEL: @narrow_window(
// CHECK-NOT: stablehlo.pad
func.func @narrow_window(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %init = stablehlo.constant dense<0.1> : tensor<f32>
  %0 = "stablehlo.reduce_window"(%x, %init) <{window_dimensions = array<i64: 2>,
    padding = dense<[[1, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.maximum %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "stablehlo.reduce_window"(%y, %init) <{window_dimensions = array<i64: 2>,
    padding = dense<[[1, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.maximum %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %0, %1 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @wide_fill_of_update(
// CHECK: optimization_barrier
func.func @wide_fill_of_update(%x: tensor<2x3xf64>, %y: tensor<2x3xf64>) -> (tensor<2x4xf64>, tensor<2x4xf64>) {
  %c = stablehlo.constant dense<0.1> : tensor<2x4xf64>
  %i = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.dynamic_update_slice %c, %x, %i, %i
    : (tensor<2x4xf64>, tensor<2x3xf64>, tensor<i32>, tensor<i32>) -> tensor<2x4xf64>
  %1 = stablehlo.dynamic_update_slice %c, %y, %i, %i
    : (tensor<2x4xf64>, tensor<2x3xf64>, tensor<i32>, tensor<i32>) -> tensor<2x4xf64>
  return %0, %1 : tensor<2x4xf64>, tensor<2x4xf64>
}

// CHECK-LABEL: @update_of_zeros(
// CHECK-NOT: optimization_barrier
func.func @update_of_zeros(%x: tensor<2x3xf64>, %y: tensor<2x3xf64>) -> (tensor<2x4xf64>, tensor<2x4xf64>) {
  %c = stablehlo.constant dense<0.0> : tensor<2x4xf64>
  %i = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.dynamic_update_slice %c, %x, %i, %i
    : (tensor<2x4xf64>, tensor<2x3xf64>, tensor<i32>, tensor<i32>) -> tensor<2x4xf64>
  %1 = stablehlo.dynamic_update_slice %c, %y, %i, %i
    : (tensor<2x4xf64>, tensor<2x3xf64>, tensor<i32>, tensor<i32>) -> tensor<2x4xf64>
  return %0, %1 : tensor<2x4xf64>, tensor<2x4xf64>
}
