// RUN: hlo-opt %s --simplify='only=broadcasts' | FileCheck %s

// CHECK-LABEL: @unary_and_splat
// CHECK: stablehlo.convert %arg0 : (tensor<3xi32>) -> tensor<3xf32>
// CHECK: stablehlo.subtract {{.*}} : tensor<3xf32>
// CHECK-NEXT: stablehlo.broadcast_in_dim {{.*}} dims = [1]
// CHECK-NEXT: return
func.func @unary_and_splat(%x: tensor<3xi32>) -> tensor<2x3xf32> {
  %c = stablehlo.constant dense<2.0> : tensor<2x3xf32>
  %0 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xi32>) -> tensor<2x3xi32>
  %1 = stablehlo.convert %0 : (tensor<2x3xi32>) -> tensor<2x3xf32>
  %2 = stablehlo.subtract %c, %1 : tensor<2x3xf32>
  return %2 : tensor<2x3xf32>
}

// CHECK-LABEL: @three_shapes
// CHECK: stablehlo.select {{.*}} tensor<3x3xi1>, tensor<3x3xf32>
// CHECK-NEXT: stablehlo.broadcast_in_dim {{.*}} dims = [2, 0]
// CHECK-NEXT: return
func.func @three_shapes(%p: tensor<3x1xi1>, %x: tensor<3x3xf32>, %y: tensor<3x3xf32>) -> tensor<3x4x3xf32> {
  %0 = stablehlo.broadcast_in_dim %p, dims = [0, 1] : (tensor<3x1xi1>) -> tensor<3x4x3xi1>
  %1 = stablehlo.broadcast_in_dim %x, dims = [2, 0] : (tensor<3x3xf32>) -> tensor<3x4x3xf32>
  %2 = stablehlo.broadcast_in_dim %y, dims = [0, 2] : (tensor<3x3xf32>) -> tensor<3x4x3xf32>
  %3 = stablehlo.select %0, %1, %2 : tensor<3x4x3xi1>, tensor<3x4x3xf32>
  return %3 : tensor<3x4x3xf32>
}

// CHECK-LABEL: @iota
// CHECK-NEXT: stablehlo.iota dim = 0 : tensor<3xi32>
// CHECK-NEXT: stablehlo.compare
// CHECK-NEXT: stablehlo.broadcast_in_dim
func.func @iota(%x: tensor<3xi32>) -> tensor<2x3xi1> {
  %0 = stablehlo.iota dim = 1 : tensor<2x3xi32>
  %1 = stablehlo.broadcast %x, sizes = [2] : (tensor<3xi32>) -> tensor<2x3xi32>
  %2 = stablehlo.compare LT, %0, %1 : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi1>
  return %2 : tensor<2x3xi1>
}

// CHECK-LABEL: @scalar_predicate
// CHECK-NEXT: stablehlo.select %arg0, %arg1, %arg2
func.func @scalar_predicate(%p: tensor<i1>, %x: tensor<3xf32>, %y: tensor<3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %1 = stablehlo.broadcast_in_dim %y, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %2 = stablehlo.select %p, %0, %1 : tensor<i1>, tensor<2x3xf32>
  return %2 : tensor<2x3xf32>
}

// CHECK-LABEL: @one_of_two_is_shared
// CHECK: stablehlo.add %arg0, %arg1
func.func @one_of_two_is_shared(%x: tensor<3xf32>, %y: tensor<3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>) {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %1 = stablehlo.broadcast_in_dim %y, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %2 = stablehlo.add %0, %1 : tensor<2x3xf32>
  return %0, %2 : tensor<2x3xf32>, tensor<2x3xf32>
}

// CHECK-LABEL: @only_broadcast_is_shared
// CHECK: stablehlo.negate %0 : tensor<2x3xf32>
func.func @only_broadcast_is_shared(%x: tensor<3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>) {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %1 = stablehlo.negate %0 : tensor<2x3xf32>
  return %0, %1 : tensor<2x3xf32>, tensor<2x3xf32>
}

// CHECK-LABEL: @outer_product
// CHECK: stablehlo.multiply %0, %1 : tensor<3x3xf32>
func.func @outer_product(%x: tensor<3xf32>, %y: tensor<3xf32>) -> tensor<3x3xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [0] : (tensor<3xf32>) -> tensor<3x3xf32>
  %1 = stablehlo.broadcast_in_dim %y, dims = [1] : (tensor<3xf32>) -> tensor<3x3xf32>
  %2 = stablehlo.multiply %0, %1 : tensor<3x3xf32>
  return %2 : tensor<3x3xf32>
}

// CHECK-LABEL: @bitcast_between_widths
// CHECK: stablehlo.bitcast_convert %0
func.func @bitcast_between_widths(%x: tensor<3xi16>) -> tensor<3xi32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [0] : (tensor<3xi16>) -> tensor<3x2xi16>
  %1 = stablehlo.bitcast_convert %0 : (tensor<3x2xi16>) -> tensor<3xi32>
  return %1 : tensor<3xi32>
}

// CHECK-LABEL: @one_spelling
// CHECK-NEXT: %0 = stablehlo.broadcast_in_dim %arg0, dims = [0, 2]
// CHECK-NEXT: %1 = stablehlo.broadcast_in_dim %arg0, dims = [0, 2]
// CHECK-NEXT: %2 = stablehlo.transpose %arg1, dims = [1, 0]
func.func @one_spelling(%x: tensor<1x3xf32>, %y: tensor<2x3xf32>) -> (tensor<2x1x3xf32>, tensor<2x1x3xf32>, tensor<3x2xf32>) {
  %0 = stablehlo.broadcast %x, sizes = [2] : (tensor<1x3xf32>) -> tensor<2x1x3xf32>
  %1 = stablehlo.broadcast_in_dim %x, dims = [0, 2] : (tensor<1x3xf32>) -> tensor<2x1x3xf32>
  %2 = stablehlo.broadcast_in_dim %y, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return %0, %1, %2 : tensor<2x1x3xf32>, tensor<2x1x3xf32>, tensor<3x2xf32>
}
