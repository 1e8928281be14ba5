// RUN: hlo-opt %s --refine-shapes --input-shape=3 --fold | FileCheck %s

// jaxlib's refinement would fold true + true to false.
// CHECK: dense<[true, true, true, false]>
func.func @main(%x: tensor<?xf32>) -> (tensor<?xf32>, tensor<4xi1>) {
  %p = stablehlo.constant dense<[true, true, false, false]> : tensor<4xi1>
  %q = stablehlo.constant dense<[true, false, true, false]> : tensor<4xi1>
  %sum = stablehlo.add %p, %q : tensor<4xi1>
  return %x, %sum : tensor<?xf32>, tensor<4xi1>
}
