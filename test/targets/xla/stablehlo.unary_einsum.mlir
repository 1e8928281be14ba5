// XLA does not compile unary_einsum.
func.func @main(%x: tensor<2x2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.unary_einsum %x, config = "ab->b" : (tensor<2x2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
