// RUN: hlo-opt %s --split-input-file --simplify='only=loops' | FileCheck %s

// CHECK-LABEL: @invariant(
// CHECK: %[[L:[0-9]+]]:2 = stablehlo.while
// CHECK: stablehlo.add %{{.*}}, %arg1
// CHECK: return %[[L]]#1, %arg1, %arg1
func.func @invariant(%x: tensor<2xf32>, %y: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  %n = stablehlo.constant dense<3> : tensor<i32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:4 = stablehlo.while(%i = %zero, %u = %x, %v = %y, %w = %y) : tensor<i32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
  cond {
    %go = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %a = stablehlo.add %u, %v : tensor<2xf32>
    stablehlo.return %j, %a, %v, %y : tensor<i32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
  }
  return %0#1, %0#2, %0#3 : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @swapped(
// CHECK: %[[L:[0-9]+]]:3 = stablehlo.while
func.func @swapped(%x: tensor<2xf32>, %y: tensor<2xf32>) -> (tensor<2xf32>) {
  %n = stablehlo.constant dense<3> : tensor<i32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:3 = stablehlo.while(%i = %zero, %u = %x, %v = %y) : tensor<i32>, tensor<2xf32>, tensor<2xf32>
  cond {
    %go = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %j, %v, %u : tensor<i32>, tensor<2xf32>, tensor<2xf32>
  }
  return %0#1 : tensor<2xf32>
}

// CHECK-LABEL: @equal(
// CHECK: %[[L:[0-9]+]]:3 = stablehlo.while
// CHECK: return %[[L]]#1, %[[L]]#1, %[[L]]#2
func.func @equal(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  %n = stablehlo.constant dense<3> : tensor<i32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:4 = stablehlo.while(%i = %zero, %u = %x, %v = %x, %w = %x) : tensor<i32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
  cond {
    %go = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %a = stablehlo.add %u, %w : tensor<2xf32>
    %b = stablehlo.add %w, %v : tensor<2xf32>
    %c = stablehlo.negate %w : tensor<2xf32>
    stablehlo.return %j, %a, %b, %c : tensor<i32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
  }
  return %0#1, %0#2, %0#3 : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @equal_for_one_trip(
// CHECK: %[[L:[0-9]+]]:4 = stablehlo.while
func.func @equal_for_one_trip(%x: tensor<2xf32>, %y: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %n = stablehlo.constant dense<3> : tensor<i32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:4 = stablehlo.while(%i = %zero, %u = %x, %v = %x, %w = %x) : tensor<i32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
  cond {
    %go = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %j, %v, %w, %y : tensor<i32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
  }
  return %0#1, %0#2 : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @overwritten(
// CHECK-NEXT: return %arg1
func.func @overwritten(%x: tensor<2xf32>, %y: tensor<2xf32>) -> (tensor<2xf32>) {
  %n = stablehlo.constant dense<3> : tensor<i32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.while(%i = %zero, %u = %x) : tensor<i32>, tensor<2xf32>
  cond {
    %go = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %j, %y : tensor<i32>, tensor<2xf32>
  }
  return %0#1 : tensor<2xf32>
}

// CHECK-LABEL: @perhaps_overwritten(
// CHECK: %[[L:[0-9]+]]:2 = stablehlo.while
// CHECK: return %[[L]]#1
func.func @perhaps_overwritten(%x: tensor<2xf32>, %y: tensor<2xf32>, %m: tensor<i32>) -> (tensor<2xf32>) {
  %three = stablehlo.constant dense<3> : tensor<i32>
  %n = stablehlo.and %m, %three : tensor<i32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.while(%i = %zero, %u = %x) : tensor<i32>, tensor<2xf32>
  cond {
    %go = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %j, %y : tensor<i32>, tensor<2xf32>
  }
  return %0#1 : tensor<2xf32>
}

// The division might trap, and the loop might not run. The broadcast is free where it is.
// CHECK-LABEL: @hoisted(
// CHECK: stablehlo.negate
// CHECK-NEXT: stablehlo.abs
// CHECK-NEXT: stablehlo.while
// CHECK: stablehlo.divide
// CHECK: stablehlo.broadcast_in_dim
func.func @hoisted(%x: tensor<2xi32>, %y: tensor<2xi32>, %m: tensor<i32>) -> (tensor<2xi32>) {
  %three = stablehlo.constant dense<3> : tensor<i32>
  %n = stablehlo.and %m, %three : tensor<i32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.while(%i = %zero, %u = %x) : tensor<i32>, tensor<2xi32>
  cond {
    %go = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %a = stablehlo.negate %y : tensor<2xi32>
    %b = stablehlo.abs %a : tensor<2xi32>
    %c = stablehlo.divide %x, %b : tensor<2xi32>
    %d = stablehlo.broadcast_in_dim %m, dims = [] : (tensor<i32>) -> tensor<2xi32>
    %e = stablehlo.add %u, %c : tensor<2xi32>
    %f = stablehlo.add %e, %d : tensor<2xi32>
    stablehlo.return %j, %f : tensor<i32>, tensor<2xi32>
  }
  return %0#1 : tensor<2xi32>
}

// CHECK-LABEL: @surely_runs(
// CHECK: stablehlo.divide
// CHECK-NEXT: stablehlo.while
func.func @surely_runs(%x: tensor<2xi32>, %y: tensor<2xi32>) -> (tensor<2xi32>) {
  %n = stablehlo.constant dense<3> : tensor<i32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.while(%i = %zero, %u = %x) : tensor<i32>, tensor<2xi32>
  cond {
    %go = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %c = stablehlo.divide %x, %y : tensor<2xi32>
    %e = stablehlo.add %u, %c : tensor<2xi32>
    stablehlo.return %j, %e : tensor<i32>, tensor<2xi32>
  }
  return %0#1 : tensor<2xi32>
}

// CHECK-LABEL: @sharded(
// CHECK: stablehlo.negate
// CHECK-NEXT: %{{.*}}:3 = stablehlo.while{{.*}}mhlo.sharding
func.func @sharded(%x: tensor<2xf32>, %y: tensor<2xf32>) -> (tensor<2xf32>) {
  %n = stablehlo.constant dense<3> : tensor<i32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:3 = stablehlo.while(%i = %zero, %u = %x, %v = %y) : tensor<i32>, tensor<2xf32>, tensor<2xf32>
    attributes {mhlo.sharding = "{{replicated}, {replicated}, {replicated}}"}
  cond {
    %go = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %a = stablehlo.negate %y : tensor<2xf32>
    %b = stablehlo.add %u, %a : tensor<2xf32>
    stablehlo.return %j, %b, %v : tensor<i32>, tensor<2xf32>, tensor<2xf32>
  }
  return %0#1 : tensor<2xf32>
}

// -----

// UNCHECKED: no engine knows the effect of @log

// CHECK-LABEL: @no_trip(
// CHECK-NEXT: stablehlo.custom_call @log(%arg0)
// CHECK-NEXT: return %arg0
func.func @no_trip(%x: tensor<2xf32>, %y: tensor<2xf32>) -> (tensor<2xf32>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.while(%i = %zero, %v = %x) : tensor<i32>, tensor<2xf32>
  cond {
    stablehlo.custom_call @log(%v) {has_side_effect = true} : (tensor<2xf32>) -> ()
    %go = stablehlo.compare LT, %i, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    stablehlo.custom_call @log(%y) {has_side_effect = true} : (tensor<2xf32>) -> ()
    stablehlo.return %j, %y : tensor<i32>, tensor<2xf32>
  }
  return %0#1 : tensor<2xf32>
}

// CHECK-LABEL: @one_trip(
// CHECK-NEXT: stablehlo.custom_call @log(%arg0)
// CHECK-NEXT: %[[A:.*]] = stablehlo.negate
// CHECK-NEXT: stablehlo.custom_call @log(%[[A]])
// CHECK-NEXT: return %[[A]]
func.func @one_trip(%x: tensor<2xf32>) -> (tensor<2xf32>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.while(%i = %zero, %v = %x) : tensor<i32>, tensor<2xf32>
  cond {
    stablehlo.custom_call @log(%v) {has_side_effect = true} : (tensor<2xf32>) -> ()
    %go = stablehlo.compare LT, %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %a = stablehlo.negate %v : tensor<2xf32>
    stablehlo.return %j, %a : tensor<i32>, tensor<2xf32>
  }
  return %0#1 : tensor<2xf32>
}

// CHECK-LABEL: @unused_cycle(
// CHECK: %[[L:[0-9]+]]:2 = stablehlo.while
// CHECK-NOT: stablehlo.multiply
// CHECK: @log
func.func @unused_cycle(%x: tensor<2xf32>, %y: tensor<2xf32>) -> (tensor<i32>) {
  %n = stablehlo.constant dense<3> : tensor<i32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:4 = stablehlo.while(%i = %zero, %u = %x, %v = %y, %w = %y) : tensor<i32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
  cond {
    %go = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %a = stablehlo.multiply %u, %v : tensor<2xf32>
    %b = stablehlo.negate %w : tensor<2xf32>
    stablehlo.custom_call @log(%w) {has_side_effect = true} : (tensor<2xf32>) -> ()
    stablehlo.return %j, %v, %a, %b : tensor<i32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
  }
  return %0#0 : tensor<i32>
}

// CHECK-LABEL: @token(
// CHECK: %[[L:[0-9]+]]:2 = stablehlo.while
// CHECK: @log
// CHECK: return %[[L]]#1
func.func @token(%x: tensor<2xf32>, %t: !stablehlo.token) -> (!stablehlo.token) {
  %n = stablehlo.constant dense<3> : tensor<i32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.while(%i = %zero, %u = %t) : tensor<i32>, !stablehlo.token
  cond {
    %go = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    stablehlo.custom_call @log(%x) {has_side_effect = true} : (tensor<2xf32>) -> ()
    stablehlo.return %j, %u : tensor<i32>, !stablehlo.token
  }
  return %0#1 : !stablehlo.token
}
