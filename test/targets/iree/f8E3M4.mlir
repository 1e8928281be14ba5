// IREE does not compile tensors of this type.
// MUST: refuse
func.func @main(%x: tensor<3xf8E3M4>) -> tensor<3xf8E3M4> {
  %0 = "stablehlo.negate"(%x) : (tensor<3xf8E3M4>) -> tensor<3xf8E3M4>
  return %0 : tensor<3xf8E3M4>
}
