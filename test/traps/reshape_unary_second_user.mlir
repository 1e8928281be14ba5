// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// The first reshape has a second user, which must keep seeing the values before the negate.
// Moving abs above the second reshape changes that reshape's element type from complex to real.
// INPUT 0: dense<[1.0, -2.0, 3.0, -4.0, 0.0, 12.0]> : tensor<6xf32>

// CHECK-DAG: %[[GRID:[0-9]+]] = stablehlo.reshape %arg0 : (tensor<6xf32>) -> tensor<2x3xf32>
// CHECK-DAG: stablehlo.abs {{.*}} : (tensor<6xcomplex<f32>>) -> tensor<6xf32>
// CHECK: return %{{[0-9]+}}, %[[GRID]],
func.func public @main(%x: tensor<6xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>, tensor<3x2xf32>) {
  %grid = stablehlo.reshape %x : (tensor<6xf32>) -> tensor<2x3xf32>
  %neg = stablehlo.negate %grid : tensor<2x3xf32>
  %z = stablehlo.complex %x, %x : tensor<6xcomplex<f32>>
  %zgrid = stablehlo.reshape %z : (tensor<6xcomplex<f32>>) -> tensor<3x2xcomplex<f32>>
  %mag = stablehlo.abs %zgrid : (tensor<3x2xcomplex<f32>>) -> tensor<3x2xf32>
  return %neg, %grid, %mag : tensor<2x3xf32>, tensor<2x3xf32>, tensor<3x2xf32>
}
