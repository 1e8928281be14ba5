// RUN: hlo-opt %s --simplify --trace -o %t 2>&1 | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: hlo-opt %s --simplify --trace=negation -o %t 2>&1 | FileCheck %s --check-prefixes=CHECK,ONE
// RUN: hlo-opt %s --explain cancel-negations -o %t 2>&1 | FileCheck %s --check-prefix=IDLE
// RUN: not hlo-opt %s --trace=cancel-negation 2>&1 | FileCheck %s --check-prefix=TYPO

// CHECK: trace.mlir:20:8: remark: firing 1: cancel-negations
// CHECK-NEXT: - %1 = stablehlo.negate %0 : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: - %2 = stablehlo.negate %1
// CHECK-NEXT: + %2 becomes %0
// ALL: trace.mlir:21:8: remark: firing 2: drop-idempotent
// ONE-NOT: firing 2

// IDLE: trace.mlir:20:8: note: stablehlo.negate: it would fire, but no pass of this pipeline runs it; `simplify` does

// TYPO: there is no rule or family 'cancel-negation'; did you mean 'cancel-negations'?

!t = tensor<4xf32>
func.func @main(%x: !t) -> !t {
  %0 = stablehlo.negate %x : !t
  %1 = stablehlo.negate %0 : !t
  %2 = stablehlo.maximum %1, %x : !t
  return %2 : !t
}
