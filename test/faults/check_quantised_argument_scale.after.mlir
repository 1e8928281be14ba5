func.func @main(%q: tensor<4x!quant.uniform<i8:f32, 0.25:2>>) -> tensor<4xi8> {
  %r = stablehlo.bitcast_convert %q : (tensor<4x!quant.uniform<i8:f32, 0.25:2>>) -> tensor<4xi8>
  return %r : tensor<4xi8>
}
