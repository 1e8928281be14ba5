// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Constant gather indices clamp into range. The unsigned index 240 is large, not negative,
// so both gathers return the last window, [14, 15].
// The reference interpreter sign-extends that index, so do not use it as the oracle here.
// INPUT 0: dense<[10, 11, 12, 13, 14, 15]> : tensor<6xi32>

// CHECK-NOT: [0:2]
// CHECK: {{stablehlo.gather|stablehlo.slice %arg0 .4:6.}}
// CHECK-NOT: [0:2]
func.func public @main(%x: tensor<6xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %s = stablehlo.constant dense<[99]> : tensor<1xi32>
  %u = stablehlo.constant dense<[240]> : tensor<1xui8>
  %a = "stablehlo.gather"(%x, %s) {dimension_numbers = #stablehlo.gather<offset_dims = [0], start_index_map = [0], index_vector_dim = 0>, slice_sizes = array<i64: 2>} : (tensor<6xi32>, tensor<1xi32>) -> tensor<2xi32>
  %b = "stablehlo.gather"(%x, %u) {dimension_numbers = #stablehlo.gather<offset_dims = [0], start_index_map = [0], index_vector_dim = 0>, slice_sizes = array<i64: 2>} : (tensor<6xi32>, tensor<1xui8>) -> tensor<2xi32>
  return %a, %b : tensor<2xi32>, tensor<2xi32>
}
