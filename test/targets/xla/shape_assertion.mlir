// XLA does not know this custom call.
// INPUT 0: dense<1.5> : tensor<4xf32>
// WANT 0: dense<1.5> : tensor<4xf32>
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %true = stablehlo.constant dense<true> : tensor<i1>
  stablehlo.custom_call @shape_assertion(%true) {has_side_effect = true, error_message = "never"}
    : (tensor<i1>) -> ()
  return %x : tensor<4xf32>
}
