// RUN: hlo-opt %s --simplify --split-input-file | FileCheck %s

// CHECK-LABEL: @a_chain_of_unused_calls
// CHECK-NEXT: stablehlo.custom_call @kernel(%arg0) :
// CHECK-NEXT: return
func.func @a_chain_of_unused_calls(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = stablehlo.custom_call @kernel(%x) {mhlo.backend_config = {n = 1}} : (tensor<4xf32>) -> tensor<4xf32>
  %1 = stablehlo.tanh %0 : tensor<4xf32>
  %2 = stablehlo.custom_call @kernel(%1) : (tensor<4xf32>) -> tensor<4xf32>
  %3 = stablehlo.custom_call @kernel(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %3 : tensor<4xf32>
}

// -----

// UNCHECKED: no engine runs these calls
// CHECK-LABEL: @these_stay
// CHECK-COUNT-6: stablehlo.custom_call
func.func @these_stay(%x: tensor<4xf32>, %p: tensor<i1>, %t: !stablehlo.token) -> tensor<4xf32> {
  %0 = stablehlo.custom_call @effect(%x) {has_side_effect = true} : (tensor<4xf32>) -> tensor<4xf32>
  %1 = stablehlo.custom_call @ordered(%t) : (!stablehlo.token) -> tensor<4xf32>
  %2 = stablehlo.custom_call @check.eq(%x, %x) : (tensor<4xf32>, tensor<4xf32>) -> tensor<i1>
  %3 = stablehlo.custom_call @runs(%x) {called_computations = [@these_stay]} : (tensor<4xf32>) -> tensor<4xf32>
  stablehlo.custom_call @shape_assertion(%p) : (tensor<i1>) -> ()
  %4:2 = stablehlo.custom_call @half_used(%x) : (tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  return %4#1 : tensor<4xf32>
}
