// IREE does not compile tensors of this type.
// MUST: refuse
func.func @main(%x: tensor<3xf8E4M3>) -> tensor<3xf8E4M3> {
  %0 = "stablehlo.negate"(%x) : (tensor<3xf8E4M3>) -> tensor<3xf8E4M3>
  return %0 : tensor<3xf8E4M3>
}
