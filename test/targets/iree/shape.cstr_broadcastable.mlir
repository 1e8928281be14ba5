// IREE does not compile a constraint that is decided at run time.
func.func @main(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %a = shape.shape_of %x : tensor<?xf32> -> tensor<1xindex>
  %b = shape.shape_of %y : tensor<?xf32> -> tensor<1xindex>
  %fits = shape.cstr_broadcastable %a, %b : tensor<1xindex>, tensor<1xindex>
  %0 = shape.assuming %fits -> tensor<?xf32> {
    %sum = stablehlo.add %x, %y : tensor<?xf32>
    shape.assuming_yield %sum : tensor<?xf32>
  }
  return %0 : tensor<?xf32>
}
