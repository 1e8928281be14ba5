// XLA does not compile a function that returns a tuple.
// MUST: refuse
func.func @main(%x: tensor<4xf32>) -> tuple<tensor<4xf32>> {
  %0 = stablehlo.tuple %x : tuple<tensor<4xf32>>
  return %0 : tuple<tensor<4xf32>>
}
