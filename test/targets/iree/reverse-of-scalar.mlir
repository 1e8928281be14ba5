// IREE does not compile this.
func.func @main(%x: tensor<i32>) -> tensor<i32> {
  %0 = stablehlo.reverse %x, dims = [] : tensor<i32>
  return %0 : tensor<i32>
}
