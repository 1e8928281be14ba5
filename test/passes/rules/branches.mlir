// RUN: hlo-opt %s --split-input-file --simplify='only=branches' | FileCheck %s

// CHECK-LABEL: @known(
// CHECK-NEXT: stablehlo.abs
// CHECK-NEXT: stablehlo.negate
// CHECK-NEXT: stablehlo.floor
// CHECK-NEXT: return
func.func @known(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  %false = stablehlo.constant dense<false> : tensor<i1>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %outside = stablehlo.constant dense<-2> : tensor<i32>
  %0 = "stablehlo.if"(%false) ({
    %a = stablehlo.negate %x : tensor<2xf32>
    stablehlo.return %a : tensor<2xf32>
  }, {
    %a = stablehlo.abs %x : tensor<2xf32>
    stablehlo.return %a : tensor<2xf32>
  }) : (tensor<i1>) -> (tensor<2xf32>)
  %1 = "stablehlo.case"(%zero) ({
    %a = stablehlo.negate %x : tensor<2xf32>
    stablehlo.return %a : tensor<2xf32>
  }, {
    %a = stablehlo.abs %x : tensor<2xf32>
    stablehlo.return %a : tensor<2xf32>
  }) : (tensor<i32>) -> (tensor<2xf32>)
  %2 = "stablehlo.case"(%outside) ({
    %a = stablehlo.negate %x : tensor<2xf32>
    stablehlo.return %a : tensor<2xf32>
  }, {
    %a = stablehlo.abs %x : tensor<2xf32>
    stablehlo.return %a : tensor<2xf32>
  }, {
    %a = stablehlo.floor %x : tensor<2xf32>
    stablehlo.return %a : tensor<2xf32>
  }) : (tensor<i32>) -> (tensor<2xf32>)
  return %0, %1, %2 : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @boolean_index(
// CHECK-NEXT: "stablehlo.if"(%arg0)
// CHECK-NEXT: stablehlo.negate
func.func @boolean_index(%p: tensor<i1>, %x: tensor<2xf32>) -> (tensor<2xf32>) {
  %q = stablehlo.not %p : tensor<i1>
  %i = stablehlo.convert %q : (tensor<i1>) -> tensor<i32>
  %0 = "stablehlo.case"(%i) ({
    %a = stablehlo.negate %x : tensor<2xf32>
    stablehlo.return %a : tensor<2xf32>
  }, {
    %a = stablehlo.abs %x : tensor<2xf32>
    stablehlo.return %a : tensor<2xf32>
  }) : (tensor<i32>) -> (tensor<2xf32>)
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @integer_index(
// CHECK: stablehlo.case
func.func @integer_index(%n: tensor<i8>, %x: tensor<2xf32>) -> (tensor<2xf32>) {
  %i = stablehlo.convert %n : (tensor<i8>) -> tensor<i32>
  %0 = "stablehlo.case"(%i) ({
    %a = stablehlo.negate %x : tensor<2xf32>
    stablehlo.return %a : tensor<2xf32>
  }, {
    %a = stablehlo.abs %x : tensor<2xf32>
    stablehlo.return %a : tensor<2xf32>
  }) : (tensor<i32>) -> (tensor<2xf32>)
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @trivial(
// CHECK-NEXT: %[[C:.*]] = stablehlo.constant
// CHECK-NEXT: stablehlo.select %arg0, %arg1, %[[C]]
func.func @trivial(%p: tensor<i1>, %x: tensor<2xf32>) -> (tensor<2xf32>) {
  %0 = "stablehlo.if"(%p) ({
    stablehlo.return %x : tensor<2xf32>
  }, {
    %c = stablehlo.constant dense<1.0> : tensor<2xf32>
    stablehlo.return %c : tensor<2xf32>
  }) : (tensor<i1>) -> (tensor<2xf32>)
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @two_selects_would_be_more(
// CHECK-NEXT: stablehlo.if
func.func @two_selects_would_be_more(%p: tensor<i1>, %x: tensor<2xf32>, %y: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %0:2 = "stablehlo.if"(%p) ({
    stablehlo.return %x, %y : tensor<2xf32>, tensor<2xf32>
  }, {
    stablehlo.return %y, %x : tensor<2xf32>, tensor<2xf32>
  }) : (tensor<i1>) -> (tensor<2xf32>, tensor<2xf32>)
  return %0#0, %0#1 : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @results(
// CHECK-NEXT: %[[R:[0-9]+]] = "stablehlo.case"
// CHECK-NOT: stablehlo.floor
// CHECK: return %arg1, %[[R]], %[[R]]
func.func @results(%i: tensor<i32>, %x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  %0:4 = "stablehlo.case"(%i) ({
    %a = stablehlo.negate %x : tensor<2xf32>
    %b = stablehlo.floor %x : tensor<2xf32>
    stablehlo.return %x, %a, %a, %b : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
  }, {
    %a = stablehlo.abs %x : tensor<2xf32>
    stablehlo.return %x, %a, %a, %x : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
  }) : (tensor<i32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>)
  return %0#0, %0#1, %0#2 : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @common(
// CHECK-NEXT: stablehlo.negate
// CHECK-NEXT: stablehlo.abs
// CHECK-NEXT: stablehlo.if
// CHECK-NEXT: stablehlo.floor
func.func @common(%p: tensor<i1>, %x: tensor<2xf32>) -> (tensor<2xf32>) {
  %0 = "stablehlo.if"(%p) ({
    %a = stablehlo.negate %x : tensor<2xf32>
    %b = stablehlo.abs %a : tensor<2xf32>
    %c = stablehlo.floor %b : tensor<2xf32>
    stablehlo.return %c : tensor<2xf32>
  }, {
    %a = stablehlo.negate %x : tensor<2xf32>
    %b = stablehlo.abs %a : tensor<2xf32>
    stablehlo.return %b : tensor<2xf32>
  }) : (tensor<i1>) -> (tensor<2xf32>)
  return %0 : tensor<2xf32>
}

// -----

// UNCHECKED: no engine knows the effect of @log

// CHECK-LABEL: @equal(
// CHECK-NEXT: stablehlo.negate
// CHECK-NEXT: stablehlo.custom_call @log
// CHECK-NEXT: return
func.func @equal(%i: tensor<i32>, %x: tensor<2xf32>) -> (tensor<2xf32>) {
  %0 = "stablehlo.case"(%i) ({
    %a = stablehlo.negate %x : tensor<2xf32>
    stablehlo.custom_call @log(%a) {has_side_effect = true} : (tensor<2xf32>) -> ()
    stablehlo.return %a : tensor<2xf32>
  }, {
    %a = stablehlo.negate %x : tensor<2xf32>
    stablehlo.custom_call @log(%a) {has_side_effect = true} : (tensor<2xf32>) -> ()
    stablehlo.return %a : tensor<2xf32>
  }) : (tensor<i32>) -> (tensor<2xf32>)
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @effect(
// CHECK-NEXT: stablehlo.if
// CHECK-NEXT: stablehlo.custom_call @log(%arg1)
// CHECK: stablehlo.custom_call @log(%arg2)
// CHECK: return %arg1
func.func @effect(%p: tensor<i1>, %x: tensor<2xf32>, %y: tensor<2xf32>) -> (tensor<2xf32>) {
  %0 = "stablehlo.if"(%p) ({
    stablehlo.custom_call @log(%x) {has_side_effect = true} : (tensor<2xf32>) -> ()
    stablehlo.return %x : tensor<2xf32>
  }, {
    stablehlo.custom_call @log(%y) {has_side_effect = true} : (tensor<2xf32>) -> ()
    stablehlo.return %x : tensor<2xf32>
  }) : (tensor<i1>) -> (tensor<2xf32>)
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @token(
// CHECK-NEXT: %[[T:.*]] = "stablehlo.if"
// CHECK: return %[[T]]
func.func @token(%p: tensor<i1>, %x: tensor<2xf32>, %t: !stablehlo.token) -> (!stablehlo.token) {
  %0 = "stablehlo.if"(%p) ({
    stablehlo.custom_call @log(%x) {has_side_effect = true} : (tensor<2xf32>) -> ()
    stablehlo.return %t : !stablehlo.token
  }, {
    stablehlo.return %t : !stablehlo.token
  }) : (tensor<i1>) -> (!stablehlo.token)
  return %0 : !stablehlo.token
}
