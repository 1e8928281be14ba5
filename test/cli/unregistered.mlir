// RUN: hlo-opt %s --allow-unregistered-dialect --inline --collapse-shape-ops --cse | FileCheck %s
// RUN: not hlo-opt %s 2>&1 | FileCheck %s --check-prefix=REFUSED
// UNCHECKED: nothing can run an unregistered op

// CHECK: "mine.log"(%arg0)
// REFUSED: unregistered.mlir:9:{{[0-9]+}}: error: jaxlib has no 'mine' dialect
// REFUSED-SAME: --allow-unregistered-dialect
func.func @main(%x: tensor<2xf32>) {
  %0 = "mine.log"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return
}
