// IREE gives NaN for uniform numbers in f16.
// INPUT 0: dense<3.0> : tensor<f16>
// INPUT 1: dense<10.0> : tensor<f16>
// WANT 0: dense<true> : tensor<1000xi1>
func.func @main(%a: tensor<f16>, %b: tensor<f16>) -> tensor<1000xi1> {
  %shape = stablehlo.constant dense<1000> : tensor<1xi64>
  %0 = stablehlo.rng %a, %b, %shape, distribution = UNIFORM : (tensor<f16>, tensor<f16>, tensor<1xi64>) -> tensor<1000xf16>
  %inside = stablehlo.clamp %a, %0, %b : (tensor<f16>, tensor<1000xf16>, tensor<f16>) -> tensor<1000xf16>
  %end = stablehlo.broadcast_in_dim %b, dims = [] : (tensor<f16>) -> tensor<1000xf16>
  %same = stablehlo.compare EQ, %0, %inside : (tensor<1000xf16>, tensor<1000xf16>) -> tensor<1000xi1>
  %below = stablehlo.compare LT, %0, %end : (tensor<1000xf16>, tensor<1000xf16>) -> tensor<1000xi1>
  %1 = stablehlo.and %same, %below : tensor<1000xi1>
  return %1 : tensor<1000xi1>
}
