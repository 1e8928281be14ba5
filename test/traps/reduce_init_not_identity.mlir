// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// The init value 10 acts as a floor for this max, even over a size-1 dimension or no dimension.
// The spec leaves the number of init uses open, but dropping the reduce differs from the reference interpreter.
// INPUT 0: dense<[[4], [25]]> : tensor<2x1xi32>

// CHECK: dense<10>
// CHECK: stablehlo.maximum
// CHECK-NOT: return {{.*}}%arg0
func.func public @main(%x: tensor<2x1xi32>) -> (tensor<2xi32>, tensor<2x1xi32>) {
  %floor = stablehlo.constant dense<10> : tensor<i32>
  %a = stablehlo.reduce(%x init: %floor) applies stablehlo.maximum across dimensions = [1] : (tensor<2x1xi32>, tensor<i32>) -> tensor<2xi32>
  %b = stablehlo.reduce(%x init: %floor) applies stablehlo.maximum across dimensions = [] : (tensor<2x1xi32>, tensor<i32>) -> tensor<2x1xi32>
  return %a, %b : tensor<2xi32>, tensor<2x1xi32>
}
