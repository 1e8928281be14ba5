// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Shifts by the bit width or more (or by a negative count) must not crash or wrap the count.
// A logical right shift of a negative value fills with zeros; two shifts by 20 are not one by 8.
// INPUT 0: dense<[1, -1, 77, 4095]> : tensor<4xi32>

// CHECK-NOT: dense<8>
// CHECK: {{stablehlo.shift_right_logical|dense<.0, 0, 0, 1073741814.>}}
// CHECK-NOT: dense<8>
func.func public @main(%x: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %v = stablehlo.constant dense<[3, -40, -40, -40]> : tensor<4xi32>
  %n = stablehlo.constant dense<[32, 45, -1, 2]> : tensor<4xi32>
  %l = stablehlo.shift_left %v, %n : tensor<4xi32>
  %ra = stablehlo.shift_right_arithmetic %v, %n : tensor<4xi32>
  %rl = stablehlo.shift_right_logical %v, %n : tensor<4xi32>
  %k = stablehlo.constant dense<20> : tensor<4xi32>
  %s1 = stablehlo.shift_left %x, %k : tensor<4xi32>
  %s2 = stablehlo.shift_left %s1, %k : tensor<4xi32>
  return %l, %ra, %rl, %s2 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}
