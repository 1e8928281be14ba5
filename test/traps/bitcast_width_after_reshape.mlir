// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// bitcast_convert between widths adds or consumes the last dimension,
// so it is not elementwise and cannot be swapped with a reshape or transpose.
// INPUT 0: dense<[1, 258, -1, 65536]> : tensor<4xi32>
// INPUT 1: dense<[[1, 2], [3, 4]]> : tensor<2x2xi16>

// CHECK-DAG: stablehlo.bitcast_convert {{.*}}x4xi8>
// CHECK-DAG: stablehlo.transpose %arg1, dims = [1, 0]
func.func public @main(%w: tensor<4xi32>, %h: tensor<2x2xi16>) -> (tensor<2x2x4xi8>, tensor<2xi32>) {
  %sq = stablehlo.reshape %w : (tensor<4xi32>) -> tensor<2x2xi32>
  %bytes = stablehlo.bitcast_convert %sq : (tensor<2x2xi32>) -> tensor<2x2x4xi8>
  %t = stablehlo.transpose %h, dims = [1, 0] : (tensor<2x2xi16>) -> tensor<2x2xi16>
  %words = stablehlo.bitcast_convert %t : (tensor<2x2xi16>) -> tensor<2xi32>
  return %bytes, %words : tensor<2x2x4xi8>, tensor<2xi32>
}
