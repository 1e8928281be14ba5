// RUN: hlo-opt %s --pipeline=legalize-composite-to-call,inline,reorder-elementwise,collapse-shape-ops,canonicalize-reduction,legalize-promoted-reductions,cse | FileCheck %s

// Composites inside a decomposition must be legalised too. Two composites share a name but not a
// decomposition, so they are different ops; functions referenced only by a composite are live.
// INPUT 0: dense<[2, -3, 5]> : tensor<3xi32>

// CHECK-NOT: stablehlo.composite
// CHECK-DAG: %[[DOUBLE:[0-9]+]] = stablehlo.add %arg0, %arg0
// CHECK-DAG: stablehlo.multiply %[[DOUBLE]], %[[DOUBLE]]
// CHECK-DAG: stablehlo.multiply %arg0, %arg0
// CHECK-NOT: stablehlo.composite
func.func public @main(%x: tensor<3xi32>) -> (tensor<3xi32>, tensor<3xi32>, tensor<3xi32>) {
  %pair:2 = stablehlo.composite "demo.outer" %x {decomposition = @outer, version = 2 : i32} : (tensor<3xi32>) -> (tensor<3xi32>, tensor<3xi32>)
  %other = stablehlo.composite "demo.step" %x {composite_attributes = {mode = "square"}, decomposition = @square} : (tensor<3xi32>) -> tensor<3xi32>
  return %pair#1, %pair#0, %other : tensor<3xi32>, tensor<3xi32>, tensor<3xi32>
}
func.func private @outer(%v: tensor<3xi32>) -> (tensor<3xi32>, tensor<3xi32>) {
  %a = stablehlo.composite "demo.step" %v {composite_attributes = {mode = "double"}, decomposition = @double} : (tensor<3xi32>) -> tensor<3xi32>
  %b = stablehlo.composite "demo.step" %a {composite_attributes = {mode = "square"}, decomposition = @square} : (tensor<3xi32>) -> tensor<3xi32>
  return %a, %b : tensor<3xi32>, tensor<3xi32>
}
func.func private @double(%v: tensor<3xi32>) -> tensor<3xi32> {
  %r = stablehlo.add %v, %v : tensor<3xi32>
  return %r : tensor<3xi32>
}
func.func private @square(%v: tensor<3xi32>) -> tensor<3xi32> {
  %r = stablehlo.multiply %v, %v : tensor<3xi32>
  return %r : tensor<3xi32>
}
