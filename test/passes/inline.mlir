// RUN: hlo-opt %s --split-input-file --inline --mlir-print-debuginfo | FileCheck %s

// CHECK-LABEL: @nested_calls
// CHECK-NEXT: %0 = stablehlo.negate %arg0
// CHECK-NEXT: stablehlo.case
// CHECK-NEXT: %2 = stablehlo.negate %0
// CHECK: return %1, %arg0
// CHECK-NOT: func.func private
func.func @nested_calls(%x: tensor<f32>, %i: tensor<i32>) -> (tensor<f32>, tensor<f32>) {
  %0:2 = call @pair(%x) : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  %1 = "stablehlo.case"(%i) ({
    %2 = func.call @negate(%0#1) : (tensor<f32>) -> tensor<f32>
    stablehlo.return %2 : tensor<f32>
  }) : (tensor<i32>) -> tensor<f32>
  return %1, %0#0 : tensor<f32>, tensor<f32>
}
func.func private @pair(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %0 = call @negate(%x) : (tensor<f32>) -> tensor<f32>
  return %x, %0 : tensor<f32>, tensor<f32>
}
func.func private @negate(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.negate %x : tensor<f32>
  return %0 : tensor<f32>
}

// -----

// CHECK-LABEL: @call_site_locations
// CHECK-NEXT: stablehlo.negate %arg0 : tensor<f32> loc([[SITE:#loc[0-9]*]])
// CHECK: func.func @public_callee_stays
// CHECK-DAG: [[INNER:#loc[0-9]*]] = loc("inner")
// CHECK-DAG: [[OUTER:#loc[0-9]*]] = loc("outer")
// CHECK: [[SITE]] = loc(callsite([[INNER]] at [[OUTER]]))
func.func @call_site_locations(%x: tensor<f32>) -> tensor<f32> {
  %0 = call @public_callee_stays(%x) : (tensor<f32>) -> tensor<f32> loc("outer")
  return %0 : tensor<f32>
}
func.func @public_callee_stays(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.negate %x : tensor<f32> loc("inner")
  return %0 : tensor<f32>
}

// -----

// CHECK-LABEL: func.func private @main
// CHECK-NEXT: call @marked
// CHECK-NEXT: stablehlo.composite
// CHECK: func.func private @marked
// CHECK-NEXT: stablehlo.abs
// CHECK: func.func private @decomposition
// CHECK-NEXT: stablehlo.abs
// CHECK-NOT: @helper
func.func private @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = call @marked(%x) : (tensor<f32>) -> tensor<f32>
  %1 = stablehlo.composite "my.op" %0 {decomposition = @decomposition} : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
func.func private @marked(%x: tensor<f32>) -> tensor<f32> attributes {no_inline} {
  %0 = call @helper(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @decomposition(%x: tensor<f32>) -> tensor<f32> {
  %0 = call @helper(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @helper(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.abs %x : tensor<f32>
  return %0 : tensor<f32>
}

// -----

// CHECK-LABEL: @annotations_are_carried
// CHECK-NEXT: stablehlo.abs %arg0 {mhlo.frontend_attributes = {k = "v"}} :
// CHECK-NEXT: stablehlo.negate %0 {mhlo.frontend_attributes = {k = "v"}, mhlo.sharding = "{replicated}"}
func.func @annotations_are_carried(%x: tensor<f32>) -> tensor<f32> {
  %0 = call @two_ops(%x) {mhlo.frontend_attributes = {k = "v"}, mhlo.sharding = "{replicated}"} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: @annotations_with_nowhere_to_go
// CHECK-NEXT: call @identity
// CHECK-NEXT: call @two_ops
// CHECK-NEXT: call @two_ops
// CHECK-NEXT: call @sharded_argument
func.func @annotations_with_nowhere_to_go(%x: tensor<f32>) -> tensor<f32> {
  %0 = call @identity(%x) {mhlo.sharding = "{replicated}"} : (tensor<f32>) -> tensor<f32>
  %1 = call @two_ops(%0) {mhlo.frontend_attributes = {inlineable = "false"}} : (tensor<f32>) -> tensor<f32>
  %2 = "func.call"(%1) <{callee = @two_ops, no_inline}> : (tensor<f32>) -> tensor<f32>
  %3 = call @sharded_argument(%2) : (tensor<f32>) -> tensor<f32>
  return %3 : tensor<f32>
}
func.func private @two_ops(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.abs %x : tensor<f32>
  %1 = stablehlo.negate %0 : tensor<f32>
  return %1 : tensor<f32>
}
func.func private @identity(%x: tensor<f32>) -> tensor<f32> {
  return %x : tensor<f32>
}
func.func private @sharded_argument(%x: tensor<f32> {mhlo.sharding = "{replicated}"}) -> tensor<f32> {
  return %x : tensor<f32>
}

// -----

// UNCHECKED: the recursion never ends, and @external has no body.

// CHECK-LABEL: @recursion_and_declarations_stay
// CHECK-NEXT: call @external
// CHECK-NEXT: call @ping
// CHECK: func.func private @ping
// CHECK-NEXT: call @pong
// CHECK: func.func private @pong
// CHECK-NEXT: call @ping
func.func @recursion_and_declarations_stay() {
  call @start() : () -> ()
  return
}
func.func private @start() {
  call @external() : () -> ()
  call @ping() : () -> ()
  return
}
func.func private @ping() {
  call @pong() : () -> ()
  return
}
func.func private @pong() {
  call @ping() : () -> ()
  return
}
func.func private @external()
