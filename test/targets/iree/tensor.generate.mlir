// IREE does not compile this op.
// MUST: refuse
// INPUT 0: dense<[1.0, 2.0]> : tensor<2xf32>
// WANT 0: dense<[1.0, 2.0]> : tensor<2xf32>
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tensor.generate {
  ^bb0(%i: index):
    %element = tensor.extract %x[%i] : tensor<2xf32>
    tensor.yield %element : f32
  } : tensor<2xf32>
  return %0 : tensor<2xf32>
}
