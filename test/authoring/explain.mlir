// RUN: hlo-opt %s --simplify --explain=cancel-xor,cancel-negations,drop-abs,drop-add-zero,sink-left-negation -o %t 2>&1 | FileCheck %s

// CHECK: remark: rule 'cancel-xor' fired 0 times: (x ^ y) ^ y -> x
// CHECK: def cancel_xor(
// CHECK: note: the program has no op that it starts from (stablehlo.xor)

// CHECK: remark: rule 'cancel-negations' fired 0 times
// CHECK: note: stablehlo.negate: the pattern matches, but the attribute mhlo.sharding cannot be carried over
// CHECK-NEXT: %twice = stablehlo.negate
// CHECK: note: stablehlo.negate: operand 0 is an argument, not stablehlo.negate

// CHECK: remark: rule 'drop-abs' fired 0 times
// CHECK: note: stablehlo.abs: the pattern matches, but `x.op == {{.*}}` is false ({{.*}}arithmetic.py:
// CHECK-NOT: note:

// CHECK: remark: rule 'drop-add-zero' fired 0 times: x + 0.0 -> x
// CHECK: note: stablehlo.add: it would fire with --fast-math=nsz
// CHECK-NEXT: %sum = stablehlo.add
// CHECK: note: stablehlo.add: operand {{.}} is {{.*}}, not a constant with one value throughout

// CHECK: remark: rule 'sink-left-negation' fired 0 times
// CHECK: note: stablehlo.multiply: operand 0 has a second user (2 uses), and the rule asks for one

!t = tensor<4xf32>
func.func @main(%x: !t, %y: !t) -> (!t, !t, !t, !t, !t, !t) {
  %zero = stablehlo.constant dense<0.0> : !t
  %sum = stablehlo.add %x, %zero : !t
  %other = stablehlo.add %x, %y : !t
  %minus = stablehlo.negate %x : !t
  %product = stablehlo.multiply %minus, %y : !t
  %size = stablehlo.abs %y : !t
  %once = stablehlo.negate %y {mhlo.sharding = "{replicated}"} : !t
  %twice = stablehlo.negate %once : !t
  return %sum, %other, %minus, %product, %size, %twice : !t, !t, !t, !t, !t, !t
}
