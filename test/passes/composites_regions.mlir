// RUN: hlo-opt %s --legalize-composite-to-call | FileCheck %s

// CHECK-LABEL: @a_composite_that_holds_another
// CHECK-NEXT: %0 = call @negate(%arg0)
// CHECK-NEXT: return %0
func.func @a_composite_that_holds_another(%x: tensor<f32>) -> tensor<f32> {
  %0 = "stablehlo.composite"(%x) <{name = "my.outer", decomposition = @negate}> ({
  ^bb0(%a: tensor<f32>):
    %1 = stablehlo.composite "my.inner" %a {decomposition = @negate} : (tensor<f32>) -> tensor<f32>
    stablehlo.return %1 : tensor<f32>
  }) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

func.func private @negate(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.negate %x : tensor<f32>
  return %0 : tensor<f32>
}
