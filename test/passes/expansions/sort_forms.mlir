// RUN: hlo-opt %s --expand=target=iree | FileCheck %s

// CHECK-LABEL: @negative_sort_dimension(
// CHECK: dimension = 0
func.func @negative_sort_dimension(%x: tensor<3x2xi32>) -> tensor<3x2xi32> {
  %0 = "stablehlo.sort"(%x) <{dimension = -2 : i64}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %p = stablehlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  }) : (tensor<3x2xi32>) -> tensor<3x2xi32>
  return %0 : tensor<3x2xi32>
}

// CHECK-LABEL: @from_the_start(
// CHECK: dimension = 1
func.func @from_the_start(%x: tensor<3x2xi32>) -> tensor<3x2xi32> {
  %0 = "stablehlo.sort"(%x) <{dimension = 1 : i64}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %p = stablehlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  }) : (tensor<3x2xi32>) -> tensor<3x2xi32>
  return %0 : tensor<3x2xi32>
}

// CHECK-LABEL: @false_top_k(
// CHECK: optimization_barrier
func.func @false_top_k(%x: tensor<5xi32>) -> (tensor<1xi32>, tensor<1xi32>) {
  %i = stablehlo.iota dim = 0 : tensor<5xi32>
  %s:2 = "stablehlo.sort"(%x, %i) <{dimension = 0 : i64, is_stable = true}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
    %p = stablehlo.compare GT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  }) : (tensor<5xi32>, tensor<5xi32>) -> (tensor<5xi32>, tensor<5xi32>)
  %0 = stablehlo.slice %s#0 [2:3] : (tensor<5xi32>) -> tensor<1xi32>
  %1 = stablehlo.slice %s#1 [2:3] : (tensor<5xi32>) -> tensor<1xi32>
  return %0, %1 : tensor<1xi32>, tensor<1xi32>
}

// CHECK-LABEL: @true_top_k(
// CHECK-NOT: optimization_barrier
func.func @true_top_k(%x: tensor<5xf32>) -> (tensor<1xf32>, tensor<1xi32>) {
  %i = stablehlo.iota dim = 0 : tensor<5xi32>
  %s:2 = "stablehlo.sort"(%x, %i) <{dimension = 0 : i64, is_stable = true}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<i32>, %d: tensor<i32>):
    %p = stablehlo.compare GT, %a, %b, TOTALORDER : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  }) : (tensor<5xf32>, tensor<5xi32>) -> (tensor<5xf32>, tensor<5xi32>)
  %0 = stablehlo.slice %s#0 [0:1] : (tensor<5xf32>) -> tensor<1xf32>
  %1 = stablehlo.slice %s#1 [0:1] : (tensor<5xi32>) -> tensor<1xi32>
  return %0, %1 : tensor<1xf32>, tensor<1xi32>
}

// CHECK-LABEL: @last_of_top_k(
// CHECK: optimization_barrier
func.func @last_of_top_k(%x: tensor<5xf32>) -> (tensor<1xf32>, tensor<1xi32>) {
  %i = stablehlo.iota dim = 0 : tensor<5xi32>
  %s:2 = "stablehlo.sort"(%x, %i) <{dimension = 0 : i64, is_stable = true}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<i32>, %d: tensor<i32>):
    %p = stablehlo.compare GT, %a, %b, TOTALORDER : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  }) : (tensor<5xf32>, tensor<5xi32>) -> (tensor<5xf32>, tensor<5xi32>)
  %0 = stablehlo.slice %s#0 [2:3] : (tensor<5xf32>) -> tensor<1xf32>
  %1 = stablehlo.slice %s#1 [2:3] : (tensor<5xi32>) -> tensor<1xi32>
  return %0, %1 : tensor<1xf32>, tensor<1xi32>
}

// CHECK-LABEL: @integer_top_k(
// CHECK: optimization_barrier
func.func @integer_top_k(%x: tensor<5xi32>) -> (tensor<1xi32>, tensor<1xi32>) {
  %i = stablehlo.iota dim = 0 : tensor<5xi32>
  %s:2 = "stablehlo.sort"(%x, %i) <{dimension = 0 : i64, is_stable = true}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
    %p = stablehlo.compare GT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  }) : (tensor<5xi32>, tensor<5xi32>) -> (tensor<5xi32>, tensor<5xi32>)
  %0 = stablehlo.slice %s#0 [0:1] : (tensor<5xi32>) -> tensor<1xi32>
  %1 = stablehlo.slice %s#1 [0:1] : (tensor<5xi32>) -> tensor<1xi32>
  return %0, %1 : tensor<1xi32>, tensor<1xi32>
}

// CHECK-LABEL: @unsigned_top_k(
// CHECK: optimization_barrier
func.func @unsigned_top_k(%x: tensor<5xui32>) -> (tensor<1xui32>, tensor<1xi32>) {
  %i = stablehlo.iota dim = 0 : tensor<5xi32>
  %s:2 = "stablehlo.sort"(%x, %i) <{dimension = 0 : i64, is_stable = true}> ({
  ^bb0(%a: tensor<ui32>, %b: tensor<ui32>, %c: tensor<i32>, %d: tensor<i32>):
    %p = stablehlo.compare GT, %a, %b : (tensor<ui32>, tensor<ui32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  }) : (tensor<5xui32>, tensor<5xi32>) -> (tensor<5xui32>, tensor<5xi32>)
  %0 = stablehlo.slice %s#0 [0:1] : (tensor<5xui32>) -> tensor<1xui32>
  %1 = stablehlo.slice %s#1 [0:1] : (tensor<5xi32>) -> tensor<1xi32>
  return %0, %1 : tensor<1xui32>, tensor<1xi32>
}

// CHECK-LABEL: @ascending(
// CHECK-NOT: optimization_barrier
func.func @ascending(%x: tensor<5xi32>) -> (tensor<1xi32>, tensor<1xi32>) {
  %i = stablehlo.iota dim = 0 : tensor<5xi32>
  %s:2 = "stablehlo.sort"(%x, %i) <{dimension = 0 : i64, is_stable = true}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
    %p = stablehlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  }) : (tensor<5xi32>, tensor<5xi32>) -> (tensor<5xi32>, tensor<5xi32>)
  %0 = stablehlo.slice %s#0 [2:3] : (tensor<5xi32>) -> tensor<1xi32>
  %1 = stablehlo.slice %s#1 [2:3] : (tensor<5xi32>) -> tensor<1xi32>
  return %0, %1 : tensor<1xi32>, tensor<1xi32>
}

// CHECK-LABEL: @broadcast_scalar(
// CHECK: optimization_barrier
func.func @broadcast_scalar(%x: tensor<3xi32>, %y: tensor<i32>) -> (tensor<3xi32>, tensor<3xi32>) {
  %ys = stablehlo.broadcast_in_dim %y, dims = [] : (tensor<i32>) -> tensor<3xi32>
  %0:2 = "stablehlo.sort"(%x, %ys) <{dimension = 0 : i64, is_stable = true}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
    %p = stablehlo.compare GT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  }) : (tensor<3xi32>, tensor<3xi32>) -> (tensor<3xi32>, tensor<3xi32>)
  return %0#0, %0#1 : tensor<3xi32>, tensor<3xi32>
}

// CHECK-LABEL: @broadcast_vector(
// CHECK-NOT: optimization_barrier
func.func @broadcast_vector(%x: tensor<3xi32>, %y: tensor<1xi32>) -> (tensor<3xi32>, tensor<3xi32>) {
  %ys = stablehlo.broadcast_in_dim %y, dims = [0] : (tensor<1xi32>) -> tensor<3xi32>
  %0:2 = "stablehlo.sort"(%x, %ys) <{dimension = 0 : i64, is_stable = true}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
    %p = stablehlo.compare GT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  }) : (tensor<3xi32>, tensor<3xi32>) -> (tensor<3xi32>, tensor<3xi32>)
  return %0#0, %0#1 : tensor<3xi32>, tensor<3xi32>
}
