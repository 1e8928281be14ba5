// IREE does not compile this.
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = stablehlo.reduce_precision %x, format = e4m3 : tensor<?xf32>
  return %0 : tensor<?xf32>
}
