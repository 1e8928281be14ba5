// RUN: hlo-opt %s --split-input-file --simplify='only=functions' | FileCheck %s

// CHECK-LABEL: @equal(
// CHECK-NEXT: call @f(
// CHECK-NEXT: decomposition = @f}
// CHECK-NEXT: call @marked(
// CHECK: private @f(
// CHECK-NOT: @g
// CHECK: private @marked(
// CHECK-NOT: @dead
func.func @equal(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = call @f(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = stablehlo.composite "test.g" %0 {decomposition = @g} : (tensor<2xf32>) -> tensor<2xf32>
  %2 = call @marked(%1) : (tensor<2xf32>) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}
func.func private @f(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.negate %x : tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func private @g(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.negate %x : tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func private @marked(%x: tensor<2xf32>) -> tensor<2xf32> attributes {no_inline} {
  %0 = stablehlo.negate %x : tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func private @dead(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = call @dead(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

// CHECK-LABEL: @signature(
// CHECK-NEXT: call @outer(%arg0) :
// CHECK: @outer(%arg0: tensor<2xf32> {test.note}) -> tensor<2xf32> {
// CHECK: @inner(%arg0: tensor<2xf32>) -> tensor<2xf32> {
// CHECK-NOT: stablehlo.floor
func.func @signature(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %0 = call @outer(%y, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func private @outer(%y: tensor<2xf32>, %x: tensor<2xf32> {test.note}) -> tensor<2xf32> {
  %0:2 = call @inner(%x, %y) : (tensor<2xf32>, tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
  return %0#0 : tensor<2xf32>
}
func.func private @inner(%x: tensor<2xf32>, %y: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %0 = stablehlo.abs %x : tensor<2xf32>
  %1 = stablehlo.floor %y : tensor<2xf32>
  return %0, %1 : tensor<2xf32>, tensor<2xf32>
}

// -----

// CHECK-LABEL: @fixed_signatures(
// CHECK: @decomposition(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
// CHECK: @referred(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
// CHECK: @main(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
func.func @fixed_signatures(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) attributes {test.see = {also = [@referred]}} {
  %0:2 = stablehlo.composite "test.d" %x, %x {decomposition = @decomposition} : (tensor<2xf32>, tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
  %1:2 = call @referred(%x, %x) : (tensor<2xf32>, tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
  %2:2 = call @main(%x, %x) : (tensor<2xf32>, tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
  return %0#0, %1#0, %2#0 : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}
func.func private @decomposition(%x: tensor<2xf32>, %y: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %0 = stablehlo.abs %x : tensor<2xf32>
  %1 = stablehlo.floor %y : tensor<2xf32>
  return %0, %1 : tensor<2xf32>, tensor<2xf32>
}
func.func private @referred(%x: tensor<2xf32>, %y: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %0 = stablehlo.abs %x : tensor<2xf32>
  %1 = stablehlo.floor %y : tensor<2xf32>
  return %0, %1 : tensor<2xf32>, tensor<2xf32>
}
func.func private @main(%x: tensor<2xf32>, %y: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %0 = stablehlo.abs %x : tensor<2xf32>
  %1 = stablehlo.floor %y : tensor<2xf32>
  return %0, %1 : tensor<2xf32>, tensor<2xf32>
}
