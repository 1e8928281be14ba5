// IREE ignores the algorithm, and so does not round the operands.
// INPUT 0: dense<[[1.001, 2.001]]> : tensor<1x2xf32>
// INPUT 1: dense<1.0> : tensor<2x1xf32>
// WANT 0: dense<3.0> : tensor<1x1xf32>
func.func @main(%x: tensor<1x2xf32>, %y: tensor<2x1xf32>) -> tensor<1x1xf32> {
  %0 = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0],
    algorithm = <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32,
    lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1,
    allow_imprecise_accumulation = false>
    : (tensor<1x2xf32>, tensor<2x1xf32>) -> tensor<1x1xf32>
  return %0 : tensor<1x1xf32>
}
