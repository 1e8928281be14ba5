// IREE cannot tell the shape of the result.
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = stablehlo.negate %x : tensor<?xf32>
  %z = stablehlo.optimization_barrier %y : tensor<?xf32>
  %0 = stablehlo.add %z, %z : tensor<?xf32>
  return %0 : tensor<?xf32>
}
