// RUN: hlo-opt %s --split-input-file --verify-diagnostics --lower-custom-calls

func.func @scale_shape(%x: tensor<2x6xf32>, %a: tensor<5xf32>) -> tensor<2x6xf32> {
  // expected-error @+1 {{@layer_norm: scale has shape [5], but the normalised shape is [6]}}
  %0 = stablehlo.custom_call @layer_norm(%x, %a) : (tensor<2x6xf32>, tensor<5xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

func.func @offset_shape(%x: tensor<2x6xf32>, %a: tensor<2x6xf32>) -> tensor<2x6xf32> {
  // expected-error @+1 {{@layer_norm: offset has shape [2, 6], but the normalised shape is [6]}}
  %0 = stablehlo.custom_call @layer_norm(%x, %a) {has_scale = false} : (tensor<2x6xf32>, tensor<2x6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

func.func @scale_rank_gives_the_dimensions(%x: tensor<2x6xf32>, %a: tensor<1x6xf32>) -> tensor<2x6xf32> {
  // expected-error @+1 {{@rms_norm: scale has shape [1, 6], but the normalised shape is [2, 6]}}
  %0 = stablehlo.custom_call @rms_norm(%x, %a) : (tensor<2x6xf32>, tensor<1x6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

func.func @scale_rank(%x: tensor<2x6xf32>, %a: tensor<1x2x6xf32>) -> tensor<2x6xf32> {
  // expected-error @+1 {{@layer_norm: scale has rank 3, but expected 1 to 2}}
  %0 = stablehlo.custom_call @layer_norm(%x, %a) : (tensor<2x6xf32>, tensor<1x2x6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

func.func @too_many_operands(%x: tensor<2x6xf32>, %a: tensor<6xf32>, %b: tensor<6xf32>) -> tensor<2x6xf32> {
  // expected-error @+1 {{@layer_norm: has 3 operands, but expected 2 (x, offset)}}
  %0 = stablehlo.custom_call @layer_norm(%x, %a, %b) {has_scale = false} : (tensor<2x6xf32>, tensor<6xf32>, tensor<6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

func.func @missing_scale(%x: tensor<2x6xf32>) -> tensor<2x6xf32> {
  // expected-error @+1 {{@layer_norm: has 1 operand, but expected 2 (x, scale)}}
  %0 = stablehlo.custom_call @layer_norm(%x) {has_scale = true} : (tensor<2x6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

func.func @no_operands() -> tensor<2x6xf32> {
  // expected-error @+1 {{@rms_norm: has 0 operands, but expected at least 1}}
  %0 = stablehlo.custom_call @rms_norm() : () -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

func.func @second_operand(%x: tensor<2x6xf32>, %a: tensor<2x6xf32>) -> tensor<2x6xf32> {
  // expected-error @+1 {{@softmax: has 2 operands, but expected 1}}
  %0 = stablehlo.custom_call @softmax(%x, %a) : (tensor<2x6xf32>, tensor<2x6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

func.func @two_results(%x: tensor<6xf32>) -> tensor<6xf32> {
  // expected-error @+1 {{@layer_norm: has 2 results, but expected 1}}
  %0:2 = stablehlo.custom_call @layer_norm(%x) : (tensor<6xf32>) -> (tensor<6xf32>, tensor<f32>)
  return %0#0 : tensor<6xf32>
}

// -----

func.func @axis_out_of_range(%x: tensor<2x6xf32>) -> tensor<2x6xf32> {
  // expected-error @+1 {{@softmax: axis is 2, but expected -2 to 1, as x has rank 2}}
  %0 = stablehlo.custom_call @softmax(%x) {axis = 2} : (tensor<2x6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

func.func @fractional_axis(%x: tensor<2x6xf32>) -> tensor<2x6xf32> {
  // expected-error @+1 {{@softmax: axis is 0.5, but expected an integer}}
  %0 = stablehlo.custom_call @softmax(%x) {axis = 0.5} : (tensor<2x6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

func.func @rank_0(%x: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{@softmax: x has rank 0, but expected a dimension to normalise}}
  %0 = stablehlo.custom_call @softmax(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

func.func @extents(%x: tensor<2x6xf32>) -> tensor<2x6xf32> {
  // expected-error @+1 {{@layer_norm: normalized_shape is [2], but expected trailing extents of x, whose shape is [2, 6]}}
  %0 = stablehlo.custom_call @layer_norm(%x) {normalized_shape = [2]} : (tensor<2x6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

func.func @count(%x: tensor<2x6xf32>) -> tensor<2x6xf32> {
  // expected-error @+1 {{@layer_norm: num_normalized_dims is 0, but expected 1 to 2, the rank of x}}
  %0 = stablehlo.custom_call @layer_norm(%x) {num_normalized_dims = 0} : (tensor<2x6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

func.func @dimensions_disagree(%x: tensor<2x6xf32>) -> tensor<2x6xf32> {
  // expected-error @+1 {{@layer_norm: axis = 0 contradicts num_normalized_dims = 2}}
  %0 = stablehlo.custom_call @layer_norm(%x) {axis = 0, num_normalized_dims = 2} : (tensor<2x6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

func.func @epsilons_disagree(%x: tensor<2x6xf32>) -> tensor<2x6xf32> {
  // expected-error @+1 {{@layer_norm: epsilon = 1e-05 contradicts eps = 1e-06}}
  %0 = stablehlo.custom_call @layer_norm(%x) {epsilon = 1.0e-5 : f32, mhlo.backend_config = {eps = 1.0e-6}} : (tensor<2x6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

func.func @negative_epsilon(%x: tensor<2x6xf32>) -> tensor<2x6xf32> {
  // expected-error @+1 {{@rms_norm: eps is -1, but expected a finite number that is not negative}}
  %0 = stablehlo.custom_call @rms_norm(%x) {eps = -1.0} : (tensor<2x6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

func.func @broken_json(%x: tensor<2x6xf32>) -> tensor<2x6xf32> {
  // expected-error @+1 {{@softmax: backend_config is not valid JSON}}
  %0 = stablehlo.custom_call @softmax(%x) {backend_config = "{axis: 0}"} : (tensor<2x6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

func.func @unreadable_config(%x: tensor<2x6xf32>) -> tensor<2x6xf32> {
  // expected-error @+1 {{@softmax: backend_config is "axis=0", but expected a dictionary or a JSON object}}
  %0 = stablehlo.custom_call @softmax(%x) {backend_config = "axis=0"} : (tensor<2x6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}

// -----

func.func @repeated_dimension(%x: tensor<2x6xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{@reduce_sum: dimensions is [1, -1], but expected each dimension at most once}}
  %0 = stablehlo.custom_call @reduce_sum(%x) {dimensions = [1, -1]} : (tensor<2x6xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @not_a_flag(%x: tensor<2x6xf32>) -> tensor<f32> {
  // expected-error @+1 {{@reduce_sum: keepdim is 2, but expected true or false}}
  %0 = stablehlo.custom_call @reduce_sum(%x) {keepdim = 2} : (tensor<2x6xf32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

func.func @result_shape(%x: tensor<2x6xf32>) -> tensor<2x1xf32> {
  // expected-error @+1 {{@reduce_max: the result has shape [2, 1], but expected [2]}}
  %0 = stablehlo.custom_call @reduce_max(%x) {dimensions = [1]} : (tensor<2x6xf32>) -> tensor<2x1xf32>
  return %0 : tensor<2x1xf32>
}

// -----

func.func @integer_mean(%x: tensor<6xi32>) -> tensor<i32> {
  // expected-error @+1 {{@reduce_mean: the result has element type i32, but expected a floating-point type}}
  %0 = stablehlo.custom_call @reduce_mean(%x) : (tensor<6xi32>) -> tensor<i32>
  return %0 : tensor<i32>
}

// -----

func.func @boolean_sum(%x: tensor<6xi1>) -> tensor<i1> {
  // expected-error @+1 {{@reduce_sum: the result has element type i1, but expected one that can hold a sum}}
  %0 = stablehlo.custom_call @reduce_sum(%x) : (tensor<6xi1>) -> tensor<i1>
  return %0 : tensor<i1>
}

// -----

func.func @complex_maximum(%x: tensor<6xcomplex<f32>>) -> tensor<complex<f32>> {
  // expected-error @+1 {{@reduce_max: x has element type complex<f32>, but expected a real type}}
  %0 = stablehlo.custom_call @reduce_max(%x) : (tensor<6xcomplex<f32>>) -> tensor<complex<f32>>
  return %0 : tensor<complex<f32>>
}

// -----

func.func @imaginary_part_lost(%x: tensor<6xcomplex<f32>>) -> tensor<f32> {
  // expected-error @+1 {{@reduce_sum: the result has element type f32, but expected one for complex<f32> values}}
  %0 = stablehlo.custom_call @reduce_sum(%x) : (tensor<6xcomplex<f32>>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

func.func @quantised(%x: tensor<6x!quant.uniform<i8:f32, 0.5>>) -> tensor<6xf32> {
  // expected-error @+1 {{@softmax: expected ranked tensors without bounds or quantisation}}
  %0 = stablehlo.custom_call @softmax(%x) : (tensor<6x!quant.uniform<i8:f32, 0.5>>) -> tensor<6xf32>
  return %0 : tensor<6xf32>
}

// -----

func.func @mistyped_name(%x: tensor<2x6xf32>) -> tensor<2x6xf32> {
  // expected-warning @+1 {{@layer_norm: 'epsilom' is ignored; did you mean 'epsilon'?}}
  %0 = stablehlo.custom_call @layer_norm(%x) {epsilom = 0.1} : (tensor<2x6xf32>) -> tensor<2x6xf32>
  return %0 : tensor<2x6xf32>
}
