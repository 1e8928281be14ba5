// Where XLA simplifies a sum of two equal booleans, true + true is false.
func.func @main() -> tensor<2xi1> {
  %true = stablehlo.constant dense<true> : tensor<i1>
  %x = stablehlo.broadcast_in_dim %true, dims = [] : (tensor<i1>) -> tensor<2xi1>
  %y = stablehlo.constant dense<true> : tensor<2xi1>
  %p = stablehlo.compare GE, %x, %y, UNSIGNED : (tensor<2xi1>, tensor<2xi1>) -> tensor<2xi1>
  %q = stablehlo.compare GE, %y, %x, UNSIGNED : (tensor<2xi1>, tensor<2xi1>) -> tensor<2xi1>
  %0 = stablehlo.add %p, %q : tensor<2xi1>
  return %0 : tensor<2xi1>
}
