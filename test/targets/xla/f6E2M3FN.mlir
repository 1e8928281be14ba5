// XLA does not compile tensors of this type.
// MUST: refuse
func.func @main(%x: tensor<3xf6E2M3FN>) -> tensor<3xf6E2M3FN> {
  %0 = "stablehlo.negate"(%x) : (tensor<3xf6E2M3FN>) -> tensor<3xf6E2M3FN>
  return %0 : tensor<3xf6E2M3FN>
}
