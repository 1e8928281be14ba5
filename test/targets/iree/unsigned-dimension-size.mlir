// IREE does not compile the size of a tensor of unsigned integers.
func.func @main(%x: tensor<?xui8>) -> tensor<i32> {
  %0 = "stablehlo.get_dimension_size"(%x) <{dimension = 0 : i64}> : (tensor<?xui8>) -> tensor<i32>
  return %0 : tensor<i32>
}
