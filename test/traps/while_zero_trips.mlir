// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// The first loop never runs, so it returns its inputs and not the constant its body yields.
// The second swaps two carried values three times: neither is loop-invariant or dead.
// INPUT 0: dense<[1, 2]> : tensor<2xi32>
// INPUT 1: dense<[30, 40]> : tensor<2xi32>

// CHECK: {{^ *}}return {{%arg0|%[0-9]+#[0-9]}}, {{%arg1|%[0-9]+#[0-9]}} :
func.func public @main(%x: tensor<2xi32>, %y: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %three = stablehlo.constant dense<3> : tensor<i32>
  %skip:2 = stablehlo.while(%i = %three, %v = %x) : tensor<i32>, tensor<2xi32>
  cond {
    %go = stablehlo.compare LT, %i, %one, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %n = stablehlo.add %i, %one : tensor<i32>
    %k = stablehlo.constant dense<-77> : tensor<2xi32>
    stablehlo.return %n, %k : tensor<i32>, tensor<2xi32>
  }
  %swap:3 = stablehlo.while(%i = %zero, %p = %x, %q = %y) : tensor<i32>, tensor<2xi32>, tensor<2xi32>
  cond {
    %go = stablehlo.compare LT, %i, %three, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %n = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %n, %q, %p : tensor<i32>, tensor<2xi32>, tensor<2xi32>
  }
  return %skip#1, %swap#1 : tensor<2xi32>, tensor<2xi32>
}
