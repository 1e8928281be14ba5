// IREE does not compile a lone window that leaves an element over.
func.func @main(%x: tensor<4xi8>, %y: tensor<i8>) -> tensor<1xi8> {
  %0 = "stablehlo.reduce_window"(%x, %y) <{window_dimensions = array<i64: 3>,
    window_strides = array<i64: 2>}> ({
  ^bb0(%a: tensor<i8>, %b: tensor<i8>):
    %c = stablehlo.maximum %a, %b : tensor<i8>
    stablehlo.return %c : tensor<i8>
  }) : (tensor<4xi8>, tensor<i8>) -> tensor<1xi8>
  return %0 : tensor<1xi8>
}
