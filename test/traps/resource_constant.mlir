// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Weights held in a resource blob are constants without inline elements.
// Folding must read the blob or decline, and the blob must still be printed if it is still used.

// CHECK: {{weights: "0x040000000000003F0000C03F00002040"|dense<.5.0+e-01, 8.0+e.00, 2.50+e.00.>}}
func.func public @main() -> tensor<3xf32> {
  %w = stablehlo.constant dense_resource<weights> : tensor<3xf32>
  %other = stablehlo.constant dense<[7.0, 8.0, 9.0]> : tensor<3xf32>
  %pick = stablehlo.constant dense<[true, false, true]> : tensor<3xi1>
  %r = stablehlo.select %pick, %w, %other : tensor<3xi1>, tensor<3xf32>
  return %r : tensor<3xf32>
}
{-#
  dialect_resources: {
    builtin: {
      weights: "0x040000000000003F0000C03F00002040"
    }
  }
#-}
