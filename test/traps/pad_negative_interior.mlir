// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// A pad that keeps the shape can still shift data; cropping then padding back does not restore it;
// zero edge padding with interior padding is not a no-op.
// INPUT 0: dense<[11, 22, 33, 44]> : tensor<4xi32>

// CHECK-NOT: return {{.*}}%arg0
// CHECK-DAG: interior = [1]
// CHECK-DAG: interior = [2]
// CHECK-NOT: return {{.*}}%arg0
func.func public @main(%x: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<7xi32>, tensor<7xi32>) {
  %fill = stablehlo.constant dense<-9> : tensor<i32>
  %shifted = stablehlo.pad %x, %fill, low = [1], high = [-1], interior = [0] : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  %crop = stablehlo.pad %x, %fill, low = [-2], high = [0], interior = [0] : (tensor<4xi32>, tensor<i32>) -> tensor<2xi32>
  %back = stablehlo.pad %crop, %fill, low = [2], high = [0], interior = [0] : (tensor<2xi32>, tensor<i32>) -> tensor<4xi32>
  %spread = stablehlo.pad %x, %fill, low = [0], high = [0], interior = [1] : (tensor<4xi32>, tensor<i32>) -> tensor<7xi32>
  %both = stablehlo.pad %x, %fill, low = [-1], high = [-2], interior = [2] : (tensor<4xi32>, tensor<i32>) -> tensor<7xi32>
  return %shifted, %back, %spread, %both : tensor<4xi32>, tensor<4xi32>, tensor<7xi32>, tensor<7xi32>
}
