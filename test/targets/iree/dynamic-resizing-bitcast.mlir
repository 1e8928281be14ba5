// IREE does not compile this.
func.func @main(%x: tensor<?xi32>) -> tensor<?x2xi16> {
  %bytes = stablehlo.bitcast_convert %x : (tensor<?xi32>) -> tensor<?x4xui8>
  %flipped = stablehlo.not %bytes : tensor<?x4xui8>
  %words = stablehlo.bitcast_convert %flipped : (tensor<?x4xui8>) -> tensor<?xi32>
  %0 = stablehlo.bitcast_convert %words : (tensor<?xi32>) -> tensor<?x2xi16>
  return %0 : tensor<?x2xi16>
}
