// IREE folds the difference into a constant of dynamic shape.
func.func @main(%x: tensor<?xi32>) -> tensor<?xi32> {
  %0 = stablehlo.subtract %x, %x : tensor<?xi32>
  return %0 : tensor<?xi32>
}
