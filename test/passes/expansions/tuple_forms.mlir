// RUN: hlo-opt %s --pipeline='expand{target=iree},check-target{target=iree}' | FileCheck %s

// CHECK-LABEL: @nested
// CHECK-NEXT: return %arg1
func.func @nested(%x: tensor<i32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.tuple %y : tuple<tensor<2xf32>>
  %1 = stablehlo.tuple %x, %0 : tuple<tensor<i32>, tuple<tensor<2xf32>>>
  %2 = stablehlo.get_tuple_element %1[1] : (tuple<tensor<i32>, tuple<tensor<2xf32>>>) -> tuple<tensor<2xf32>>
  %3 = stablehlo.get_tuple_element %2[0] : (tuple<tensor<2xf32>>) -> tensor<2xf32>
  return %3 : tensor<2xf32>
}
