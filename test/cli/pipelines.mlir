// RUN: hlo-opt %s --pipeline='legalize-composite-to-call{except=test.keep},inline,cse' -o %t
// RUN: FileCheck %s < %t
// RUN: hlo-opt --pass-pipeline='builtin.module(legalize-composite-to-call{except=test.keep},inline,func.func(cse))' < %s | diff %t -
// RUN: hlo-opt - --legalize-composite-to-call='except=test.keep' -inline --cse < %s | diff %t -

// CHECK-LABEL: func.func @main
// CHECK-NEXT: %[[ABS:.*]] = stablehlo.abs %arg0
// CHECK-NEXT: %[[SUM:.*]] = stablehlo.add %[[ABS]], %[[ABS]]
// CHECK-NEXT: stablehlo.composite "test.keep" %[[SUM]]
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.composite "test.abs" %x {decomposition = @abs} : (tensor<2xf32>) -> tensor<2xf32>
  %1 = stablehlo.abs %x : tensor<2xf32>
  %2 = stablehlo.add %0, %1 : tensor<2xf32>
  %3 = stablehlo.composite "test.keep" %2 {decomposition = @abs} : (tensor<2xf32>) -> tensor<2xf32>
  return %3 : tensor<2xf32>
}

func.func private @abs(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.abs %x : tensor<2xf32>
  return %0 : tensor<2xf32>
}
