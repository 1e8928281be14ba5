// RUN: hlo-opt %s --pipeline='keep-results{indices=2,0}' | FileCheck %s --check-prefix=KEEP
// RUN: hlo-opt %s --pipeline='keep-results{indices=0},drop-unused-arguments' | FileCheck %s --check-prefix=DROP
// RUN: hlo-opt %s --pipeline='optimize,add-results{at=%minus,@double:%both}' | FileCheck %s --check-prefix=ADD
// RUN: hlo-opt %s --pipeline='extract{from=%minus to=%made}' | FileCheck %s --check-prefix=SLICE
// RUN: hlo-opt %s --pipeline='rename-entry{to=decode}' | FileCheck %s --check-prefix=RENAME

func.func @main(%x: tensor<4xf32>, %y: tensor<4xf32>, %z: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %minus = stablehlo.negate %x : tensor<4xf32>
  %plus = stablehlo.negate %minus : tensor<4xf32>
  %twice:2 = call @double(%plus, %y) : (tensor<4xf32>, tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  %made = stablehlo.multiply %twice#0, %z : tensor<4xf32>
  %hidden = stablehlo.optimization_barrier %twice#1 : tensor<4xf32>
  return %made, %hidden, %plus : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

func.func private @double(%a: tensor<4xf32>, %b: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %both = stablehlo.add %a, %a : tensor<4xf32>
  %other = stablehlo.tanh %b : tensor<4xf32>
  return %both, %other : tensor<4xf32>, tensor<4xf32>
}

// KEEP: [[PLUS:%[0-9]+]] = stablehlo.negate %0
// KEEP: [[PRODUCT:%[0-9]+]] = stablehlo.multiply
// KEEP-NEXT: return [[PLUS]], [[PRODUCT]] :
// KEEP-NOT: tanh

// DROP: @main(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> tensor<4xf32>
// DROP: stablehlo.multiply %{{.*}}, %arg1

// The optimiser would have cancelled the two negations.
// ADD: tensor<4xf32> {hlo_opt.name = "%minus"}, tensor<4xf32> {hlo_opt.name = "@double:%both"})
// ADD-NEXT: [[MINUS:%[0-9]+]] = stablehlo.negate %arg0
// ADD: [[SUM:%[0-9]+]] = stablehlo.subtract
// ADD-NOT: hlo_opt.value
// ADD: return {{.*}}, [[MINUS]], [[SUM]] :

// SLICE: @main(%arg0: tensor<4xf32> {hlo_opt.name = "%minus"}, %arg1: tensor<4xf32>) -> (tensor<4xf32> {hlo_opt.name = "%made"})
// SLICE-NEXT: stablehlo.negate %arg0
// SLICE-NEXT: call @double(%0)
// SLICE-NEXT: stablehlo.multiply %1, %arg1
// SLICE-NEXT: return

// RENAME: func.func @decode(
