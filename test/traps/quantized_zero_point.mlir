// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Stored 0 is not real zero when the zero point is 6 (it means -3.0), and stored 1 is not real one.
// Quantising then dequantising rounds and saturates, so it is not the identity.
// INPUT 0: dense<[1.3, -2.0, 500.0]> : tensor<3xf32>

// CHECK-DAG: stablehlo.uniform_quantize %arg0
// CHECK-DAG: stablehlo.add
// CHECK-DAG: stablehlo.multiply
// CHECK-NOT: return {{.*}}%arg0
func.func public @main(%x: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) {
  %q = stablehlo.uniform_quantize %x : (tensor<3xf32>) -> tensor<3x!quant.uniform<i8:f32, 0.5:6>>
  %k0 = "stablehlo.constant"() {value = dense<0> : tensor<3xi8>} : () -> tensor<3x!quant.uniform<i8:f32, 0.5:6>>
  %k1 = "stablehlo.constant"() {value = dense<1> : tensor<3xi8>} : () -> tensor<3x!quant.uniform<i8:f32, 0.5:6>>
  %sum = stablehlo.add %q, %k0 : tensor<3x!quant.uniform<i8:f32, 0.5:6>>
  %prod = stablehlo.multiply %q, %k1 : tensor<3x!quant.uniform<i8:f32, 0.5:6>>
  %a = stablehlo.uniform_dequantize %sum : (tensor<3x!quant.uniform<i8:f32, 0.5:6>>) -> tensor<3xf32>
  %b = stablehlo.uniform_dequantize %prod : (tensor<3x!quant.uniform<i8:f32, 0.5:6>>) -> tensor<3xf32>
  %c = stablehlo.uniform_dequantize %q : (tensor<3x!quant.uniform<i8:f32, 0.5:6>>) -> tensor<3xf32>
  return %a, %b, %c : tensor<3xf32>, tensor<3xf32>, tensor<3xf32>
}
