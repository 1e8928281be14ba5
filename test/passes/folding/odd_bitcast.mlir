// RUN: hlo-opt %s --optimize | FileCheck %s
// UNCHECKED: the verifier accepts this bitcast, but it has no meaning.

// CHECK: stablehlo.bitcast_convert
func.func @main() -> tensor<2xui16> {
  %0 = stablehlo.constant dense<1.0> : tensor<2x1xf16>
  %1 = stablehlo.bitcast_convert %0 : (tensor<2x1xf16>) -> tensor<2xui16>
  return %1 : tensor<2xui16>
}
