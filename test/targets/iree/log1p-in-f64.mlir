// IREE computes log(1 + x), which loses a small x.
// INPUT 0: dense<[1.0e-20, -1.0e-15, 2.0]> : tensor<3xf64>
func.func @main(%x: tensor<3xf64>) -> tensor<3xf64> {
  %0 = stablehlo.log_plus_one %x : tensor<3xf64>
  return %0 : tensor<3xf64>
}
