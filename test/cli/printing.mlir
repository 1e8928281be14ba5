// RUN: hlo-opt %s | FileCheck %s
// RUN: hlo-opt %s --mlir-print-op-generic --mlir-print-debuginfo --mlir-elide-elementsattrs-if-larger=2 | FileCheck %s --check-prefix=FLAGS

// CHECK: stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
// CHECK-NOT: #loc

// FLAGS: "stablehlo.constant"() <{value = dense_resource<__elided__>
// FLAGS-NEXT: "stablehlo.constant"() <{value = dense<[4, 5]>
// FLAGS: printing.mlir":11:8)
func.func @main() -> (tensor<3xi32>, tensor<2xi32>) {
  %0 = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %1 = stablehlo.constant dense<[4, 5]> : tensor<2xi32>
  return %0, %1 : tensor<3xi32>, tensor<2xi32>
}
