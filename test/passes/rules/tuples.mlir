// RUN: hlo-opt %s --simplify='only=tuples' | FileCheck %s

// CHECK-LABEL: @element
// CHECK-NEXT: return %arg1
func.func @element(%x: tensor<2xf32>, %y: tensor<i32>) -> tensor<i32> {
  %t = stablehlo.tuple %x, %y : tuple<tensor<2xf32>, tensor<i32>>
  %0 = stablehlo.get_tuple_element %t[1] : (tuple<tensor<2xf32>, tensor<i32>>) -> tensor<i32>
  return %0 : tensor<i32>
}

// CHECK-LABEL: @repacked
// CHECK: %[[SWAPPED:.*]] = stablehlo.tuple %1, %0
// CHECK-NEXT: %[[PART:.*]] = stablehlo.tuple %0 :
// CHECK-NEXT: return %arg0, %[[SWAPPED]], %[[PART]]
func.func @repacked(%t: tuple<tensor<i32>, tensor<i32>>) -> (tuple<tensor<i32>, tensor<i32>>, tuple<tensor<i32>, tensor<i32>>, tuple<tensor<i32>>) {
  %a = stablehlo.get_tuple_element %t[0] : (tuple<tensor<i32>, tensor<i32>>) -> tensor<i32>
  %b = stablehlo.get_tuple_element %t[1] : (tuple<tensor<i32>, tensor<i32>>) -> tensor<i32>
  %0 = stablehlo.tuple %a, %b : tuple<tensor<i32>, tensor<i32>>
  %1 = stablehlo.tuple %b, %a : tuple<tensor<i32>, tensor<i32>>
  %2 = stablehlo.tuple %a : tuple<tensor<i32>>
  return %0, %1, %2 : tuple<tensor<i32>, tensor<i32>>, tuple<tensor<i32>, tensor<i32>>, tuple<tensor<i32>>
}
