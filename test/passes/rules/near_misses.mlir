// RUN: hlo-opt %s -o %t
// RUN: hlo-opt %s --fast-math --simplify | diff %t -
// UNCHECKED: nothing changes, and some of these cannot be run

// Each function fits the pattern of a rule, which must then decline.

func.func @known_branch_knows_more_extents(%x: tensor<2xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %true = stablehlo.constant dense<true> : tensor<i1>
  %0 = "stablehlo.if"(%true) ({
    stablehlo.return %x : tensor<2xf32>
  }, {
    stablehlo.return %y : tensor<?xf32>
  }) : (tensor<i1>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

func.func @select_of_broadcasts_on_a_tensor(%p: tensor<2x3xi1>, %x: tensor<3xf32>, %y: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xf32>) -> tensor<2x3xf32>
  %1 = stablehlo.select %p, %0, %y : tensor<2x3xi1>, tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}

func.func @both_sides_constant() -> tensor<i1> {
  %0 = stablehlo.constant dense<(1.0, 0.0)> : tensor<complex<f32>>
  %1 = stablehlo.constant dense<(2.0, 0.0)> : tensor<complex<f32>>
  %2 = stablehlo.compare EQ, %0, %1 : (tensor<complex<f32>>, tensor<complex<f32>>) -> tensor<i1>
  return %2 : tensor<i1>
}

func.func @real_of_a_rounded_complex(%z: tensor<2xcomplex<f64>>) -> tensor<2xf32> {
  %0 = stablehlo.convert %z : (tensor<2xcomplex<f64>>) -> tensor<2xcomplex<f32>>
  %1 = stablehlo.real %0 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

func.func @complex_numbers_are_not_clamped_or_inverted(%x: tensor<complex<f32>>, %y: tensor<complex<f32>>, %z: tensor<complex<f32>>) -> (tensor<complex<f32>>, tensor<i1>) {
  %0 = stablehlo.maximum %x, %y : tensor<complex<f32>>
  %1 = stablehlo.minimum %0, %z : tensor<complex<f32>>
  %2 = stablehlo.compare LT, %x, %y : (tensor<complex<f32>>, tensor<complex<f32>>) -> tensor<i1>
  %3 = stablehlo.not %2 : tensor<i1>
  return %1, %3 : tensor<complex<f32>>, tensor<i1>
}

func.func @select_compares_other_values(%i: tensor<i32>, %j: tensor<i32>, %k: tensor<i32>, %x: tensor<f32>, %y: tensor<f32>) -> (tensor<i32>, tensor<f32>) {
  %0 = stablehlo.compare LT, %i, %j : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %1 = stablehlo.select %0, %i, %k : tensor<i1>, tensor<i32>
  %2 = stablehlo.select %0, %x, %y : tensor<i1>, tensor<f32>
  return %1, %2 : tensor<i32>, tensor<f32>
}

func.func @reciprocal_of_zero(%x: tensor<f32>) -> tensor<f32> {
  %one = stablehlo.constant dense<1.0> : tensor<f32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.divide %one, %zero : tensor<f32>
  %1 = stablehlo.multiply %x, %0 : tensor<f32>
  return %1 : tensor<f32>
}

func.func @slice_sizes_beyond_the_operand(%x: tensor<4xf32>) -> tensor<4xf32> {
  %start = stablehlo.constant dense<2> : tensor<1xi32>
  %limit = stablehlo.constant dense<6> : tensor<1xi32>
  %stride = stablehlo.constant dense<1> : tensor<1xi32>
  %0 = stablehlo.real_dynamic_slice %x, %start, %limit, %stride : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

func.func @gather_with_a_dynamic_result(%x: tensor<4x3xf32>, %i: tensor<2x1xi32>) -> tensor<?x?xf32> {
  %sizes = stablehlo.constant dense<[1, 3]> : tensor<2xi32>
  %0 = "stablehlo.dynamic_gather"(%x, %i, %sizes) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>} : (tensor<4x3xf32>, tensor<2x1xi32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

func.func @convolution_with_a_dynamic_result(%x: tensor<1x4x1xf32>, %w: tensor<2x1x1xf32>) -> tensor<1x?x1xf32> {
  %padding = stablehlo.constant dense<1> : tensor<1x2xi32>
  %0 = "stablehlo.dynamic_conv"(%x, %w, %padding) {dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x1xf32>, tensor<2x1x1xf32>, tensor<1x2xi32>) -> tensor<1x?x1xf32>
  return %0 : tensor<1x?x1xf32>
}

func.func @scatter_indices_regrouped(%x: tensor<8xf32>, %i: tensor<2x2xi32>, %u: tensor<4xf32>) -> tensor<8xf32> {
  %0 = stablehlo.reshape %i : (tensor<2x2xi32>) -> tensor<4x1xi32>
  %1 = "stablehlo.scatter"(%x, %0, %u) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %b : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<8xf32>, tensor<4x1xi32>, tensor<4xf32>) -> tensor<8xf32>
  return %1 : tensor<8xf32>
}

func.func @slice_of_unknown_rows(%x: tensor<8x3xf32>, %i: tensor<4x1xi32>) -> tensor<6xf32> {
  %0 = "stablehlo.gather"(%x, %i) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>} : (tensor<8x3xf32>, tensor<4x1xi32>) -> tensor<4x3xf32>
  %1 = stablehlo.slice %0 [0:2, 0:3] : (tensor<4x3xf32>) -> tensor<2x3xf32>
  %2 = stablehlo.reshape %1 : (tensor<2x3xf32>) -> tensor<6xf32>
  return %2 : tensor<6xf32>
}

func.func @scales_in_a_narrower_type(%a: tensor<4xbf16>, %b: tensor<4xbf16>) -> tensor<f32> {
  %s = stablehlo.constant dense<3.0> : tensor<4xbf16>
  %t = stablehlo.constant dense<5.0> : tensor<f32>
  %0 = stablehlo.multiply %a, %s : tensor<4xbf16>
  %1 = stablehlo.multiply %b, %s : tensor<4xbf16>
  %2 = stablehlo.dot_general %0, %1, contracting_dims = [0] x [0] : (tensor<4xbf16>, tensor<4xbf16>) -> tensor<f32>
  %3 = stablehlo.multiply %2, %t : tensor<f32>
  return %3 : tensor<f32>
}

func.func @parts_of_a_real_number(%x: tensor<?xf32>) -> tensor<?xcomplex<f32>> {
  %0 = stablehlo.imag %x : tensor<?xf32>
  %1 = stablehlo.real %x : (tensor<?xf32>) -> tensor<2xf32>
  %2 = stablehlo.complex %1, %0 : (tensor<2xf32>, tensor<?xf32>) -> tensor<?xcomplex<f32>>
  return %2 : tensor<?xcomplex<f32>>
}

func.func @pieces_of_different_accuracy(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<4xf32> {
  %0 = stablehlo.exponential %x {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<2xf32>
  %1 = stablehlo.exponential %y : tensor<2xf32>
  %2 = stablehlo.concatenate %0, %1, dim = 0 : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}

func.func @static_form_would_lose_a_note(%x: tensor<1x4x1xf32>, %w: tensor<2x1x1xf32>, %y: tensor<2xf32>, %v: tensor<f32>) -> (tensor<1x5x1xf32>, tensor<5xf32>) {
  %padding = stablehlo.constant dense<1> : tensor<1x2xi32>
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %0 = "stablehlo.dynamic_conv"(%x, %w, %padding) {dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, batch_group_count = 1 : i64, feature_group_count = 1 : i64, note} : (tensor<1x4x1xf32>, tensor<2x1x1xf32>, tensor<1x2xi32>) -> tensor<1x5x1xf32>
  %1 = stablehlo.dynamic_pad %y, %v, %one, %one, %one {note} : (tensor<2xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<5xf32>
  return %0, %1 : tensor<1x5x1xf32>, tensor<5xf32>
}
