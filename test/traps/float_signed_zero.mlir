// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// -0 + (+0) and -0 - (-0) are +0, and 0 - (+0) is +0 rather than -0; the reciprocals expose the sign.
// The constants +0.0 and -0.0 compare equal but must never be merged.
// INPUT 0: dense<[0x80000000, 0.0, 4.0]> : tensor<3xf32>

// CHECK-NOT: stablehlo.negate
// CHECK-DAG: dense<0.000000e+00>
// CHECK-DAG: stablehlo.add %arg0
// CHECK-DAG: stablehlo.subtract %{{.*}}, %arg0
// CHECK-NOT: stablehlo.negate
func.func public @main(%x: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) {
  %pz = stablehlo.constant dense<0.0> : tensor<3xf32>
  %nz = stablehlo.constant dense<-0.0> : tensor<3xf32>
  %one = stablehlo.constant dense<1.0> : tensor<3xf32>
  %a = stablehlo.add %x, %pz : tensor<3xf32>
  %b = stablehlo.subtract %x, %nz : tensor<3xf32>
  %c = stablehlo.subtract %pz, %x : tensor<3xf32>
  %d = stablehlo.add %x, %nz : tensor<3xf32>
  %ra = stablehlo.divide %one, %a : tensor<3xf32>
  %rb = stablehlo.divide %one, %b : tensor<3xf32>
  %rc = stablehlo.divide %one, %c : tensor<3xf32>
  %rd = stablehlo.divide %one, %d : tensor<3xf32>
  return %ra, %rb, %rc, %rd : tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>
}
