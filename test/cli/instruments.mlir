// RUN: hlo-opt %s --load-plugin %S/Inputs/plugin.py --tidy --mlir-print-ir-before-all --mlir-print-ir-after-all 2>&1 | FileCheck %s --check-prefix=ALL
// RUN: hlo-opt %s --load-plugin %S/Inputs/plugin.py --cse --cancel --cse --mlir-print-ir-after-change --mlir-timing --mlir-pass-statistics 2>&1 | FileCheck %s

// ALL: IR Dump Before cancel
// ALL: stablehlo.negate
// ALL: IR Dump After cancel
// ALL-NOT: stablehlo.negate
// ALL: IR Dump Before cse
// ALL: IR Dump After cse

// CHECK-NOT: After cse
// CHECK: IR Dump After cancel
// CHECK-NOT: After cse
// CHECK: Pass statistics report
// CHECK: cancel
// CHECK-NEXT: (S) 1 double-negation
// CHECK: Execution time report
// CHECK: %) read
// CHECK-NEXT: cse
// CHECK-NEXT: cancel
// CHECK-NEXT: cse
// CHECK-NEXT: %) write
// CHECK-NEXT: (100.0%) Total
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.negate %x : tensor<2xf32>
  %1 = stablehlo.negate %0 : tensor<2xf32>
  return %1 : tensor<2xf32>
}
