// IREE computes the size on the host, which lacks f64.
// INPUT 0: dense<0.0> : tensor<7xf32>
// WANT 0: dense<[0, 1, 2]> : tensor<3xi32>
func.func @main(%x: tensor<?xf32>) -> tensor<?xi32> {
  %n0 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %n = stablehlo.reshape %n0 : (tensor<i32>) -> tensor<1xi32>
  %real = stablehlo.convert %n : (tensor<1xi32>) -> tensor<1xf64>
  %step = stablehlo.constant dense<2.0> : tensor<1xf64>
  %steps = stablehlo.divide %real, %step : tensor<1xf64>
  %count = stablehlo.convert %steps : (tensor<1xf64>) -> tensor<1xi32>
  %0 = stablehlo.dynamic_iota %count, dim = 0 : (tensor<1xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
