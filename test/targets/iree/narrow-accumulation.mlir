// IREE keeps the sum in bf16, where 256 + 1 is 256.
// INPUT 0: dense<1.0> : tensor<1x8192xbf16>
// INPUT 1: dense<1.0> : tensor<8192x2xbf16>
// WANT 0: dense<8192.0> : tensor<1x2xbf16>
// WANT 1: dense<8192.0> : tensor<2xbf16>
func.func @main(%x: tensor<1x8192xbf16>, %y: tensor<8192x2xbf16>) -> (tensor<1x2xbf16>, tensor<2xbf16>) {
  %0 = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : (tensor<1x8192xbf16>, tensor<8192x2xbf16>) -> tensor<1x2xbf16>
  %zero = stablehlo.constant dense<0.0> : tensor<bf16>
  %1 = stablehlo.reduce(%y init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<8192x2xbf16>, tensor<bf16>) -> tensor<2xbf16>
  return %0, %1 : tensor<1x2xbf16>, tensor<2xbf16>
}
