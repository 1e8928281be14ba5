// IREE does not compile tensors of this type.
// MUST: refuse
func.func @main(%x: tensor<3xf4E2M1FN>) -> tensor<3xf4E2M1FN> {
  %0 = "stablehlo.negate"(%x) : (tensor<3xf4E2M1FN>) -> tensor<3xf4E2M1FN>
  return %0 : tensor<3xf4E2M1FN>
}
