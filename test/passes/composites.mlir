// RUN: hlo-opt %s --legalize-composite-to-call | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: hlo-opt %s --pipeline='legalize-composite-to-call{except=my.negate,my.one},symbol-dce' | FileCheck %s --check-prefixes=CHECK,EXCEPT
// RUN: hlo-opt %s --legalize-composite-to-call='except=my.negat' -o %t 2>&1 | FileCheck %s --check-prefix=TYPO

// TYPO: warning: except=my.negat matches no composite; did you mean 'my.negate'?

// CHECK-LABEL: @any_number_of_operands_and_results
// ALL-NEXT: call @one() : () -> tensor<f32>
// EXCEPT-NEXT: stablehlo.composite "my.one"
// CHECK-NEXT: %1:2 = call @pair(%arg0, %0) : (
// CHECK-NEXT: call @nothing(%arg0)
// CHECK-NEXT: return %1#1, %1#0
func.func @any_number_of_operands_and_results(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %0 = stablehlo.composite "my.one" {decomposition = @one} : () -> tensor<f32>
  %1:2 = stablehlo.composite "my.pair" %x, %0 {composite_attributes = {k = dense<(1.0, 2.0)> : tensor<complex<f32>>}, decomposition = @pair, version = 3 : i32} : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  stablehlo.composite "my.nothing" %x {decomposition = @nothing} : (tensor<f32>) -> ()
  return %1#1, %1#0 : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @in_a_region
// CHECK-NEXT: stablehlo.case
// ALL-NEXT: call @negate(%arg0)
// EXCEPT-NEXT: stablehlo.composite "my.negate"
func.func @in_a_region(%x: tensor<f32>, %i: tensor<i32>) -> tensor<f32> {
  %0 = "stablehlo.case"(%i) ({
    %1 = stablehlo.composite "my.negate" %x {decomposition = @negate} : (tensor<f32>) -> tensor<f32>
    stablehlo.return %1 : tensor<f32>
  }) : (tensor<i32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: @annotations_are_carried
// CHECK-NEXT: call @negate(%arg0) {mhlo.frontend_attributes = {k = "v"}, mhlo.sharding = "{replicated}"}
func.func @annotations_are_carried(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.composite "my.tagged" %x {decomposition = @negate, mhlo.frontend_attributes = {k = "v"}, mhlo.sharding = "{replicated}"} : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: func.func private @pair
// ALL-NEXT: call @negate(%arg0)
// EXCEPT-NEXT: stablehlo.composite "my.negate"
func.func private @pair(%x: tensor<f32>, %y: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %0 = stablehlo.composite "my.negate" %x {decomposition = @negate} : (tensor<f32>) -> tensor<f32>
  return %0, %y : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func.func private @one
func.func private @one() -> tensor<f32> {
  %0 = stablehlo.constant dense<1.0> : tensor<f32>
  return %0 : tensor<f32>
}

func.func private @negate(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.negate %x : tensor<f32>
  return %0 : tensor<f32>
}

func.func private @nothing(%x: tensor<f32>) {
  return
}
