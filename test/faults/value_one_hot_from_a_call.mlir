// IREE reads a converted boolean as -1 in a dot, unless a call stands between them, as it does
// after jax.nn.one_hot. Inlining must not bring the two together.
// MUST: run-on iree
// INPUT 0: dense<[[true, false], [false, true]]> : tensor<2x2xi1>
// INPUT 1: dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
// WANT 0: dense<[1.0, 4.0]> : tensor<2xf32>
func.func @main(%p: tensor<2x2xi1>, %w: tensor<2x2xf32>) -> tensor<2xf32> {
  %hot = call @one_hot(%p) : (tensor<2x2xi1>) -> tensor<2x2xf32>
  %y = stablehlo.dot_general %hot, %w, batching_dims = [0] x [0], contracting_dims = [1] x [1] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
func.func private @one_hot(%p: tensor<2x2xi1>) -> tensor<2x2xf32> {
  %hot = stablehlo.convert %p : (tensor<2x2xi1>) -> tensor<2x2xf32>
  return %hot : tensor<2x2xf32>
}
