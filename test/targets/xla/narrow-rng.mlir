// XLA rounds some uniform numbers in bf16 up to the bound, and aborts on i8.
// INPUT 0: dense<9.0> : tensor<bf16>
// INPUT 1: dense<10.0> : tensor<bf16>
// WANT 0: dense<true> : tensor<1000xi1>
func.func @main(%a: tensor<bf16>, %b: tensor<bf16>) -> tensor<1000xi1> {
  %shape = stablehlo.constant dense<1000> : tensor<1xi64>
  %0 = stablehlo.rng %a, %b, %shape, distribution = UNIFORM : (tensor<bf16>, tensor<bf16>, tensor<1xi64>) -> tensor<1000xbf16>
  %inside = stablehlo.clamp %a, %0, %b : (tensor<bf16>, tensor<1000xbf16>, tensor<bf16>) -> tensor<1000xbf16>
  %end = stablehlo.broadcast_in_dim %b, dims = [] : (tensor<bf16>) -> tensor<1000xbf16>
  %same = stablehlo.compare EQ, %0, %inside : (tensor<1000xbf16>, tensor<1000xbf16>) -> tensor<1000xi1>
  %below = stablehlo.compare LT, %0, %end : (tensor<1000xbf16>, tensor<1000xbf16>) -> tensor<1000xi1>
  %1 = stablehlo.and %same, %below : tensor<1000xi1>
  return %1 : tensor<1000xi1>
}
