// RUN: hlo-opt %s -o %t
// RUN: hlo-opt %s --expand=target=iree | diff %t -
// UNCHECKED: nothing changes, and most of these cannot be run

func.func @fft_length_against_the_shape(%x: tensor<4xcomplex<f32>>, %y: tensor<4x4xcomplex<f32>>, %z: tensor<4xcomplex<f64>>) -> (tensor<4xcomplex<f32>>, tensor<4x4xcomplex<f32>>, tensor<4xcomplex<f64>>) {
  %0 = stablehlo.fft %x, type = FFT, length = [3] : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
  %1 = stablehlo.fft %y, type = IFFT, length = [2, 4] : (tensor<4x4xcomplex<f32>>) -> tensor<4x4xcomplex<f32>>
  %2 = stablehlo.fft %z, type = FFT, length = [2] : (tensor<4xcomplex<f64>>) -> tensor<4xcomplex<f64>>
  return %0, %1, %2 : tensor<4xcomplex<f32>>, tensor<4x4xcomplex<f32>>, tensor<4xcomplex<f64>>
}

func.func @more_rows_than_i32_counts(%x: tensor<3000000000xi8>, %i: tensor<2x1xi64>, %j: tensor<2x1xi32>, %u: tensor<2xi8>) -> (tensor<3000000000xi8>, tensor<3000000000xi8>) {
  %0 = "stablehlo.scatter"(%x, %i, %u) ({
  ^bb0(%a: tensor<i8>, %b: tensor<i8>):
    stablehlo.return %b : tensor<i8>
  }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<3000000000xi8>, tensor<2x1xi64>, tensor<2xi8>) -> tensor<3000000000xi8>
  %1:2 = "stablehlo.scatter"(%0, %x, %j, %u, %u) ({
  ^bb0(%a: tensor<i8>, %b: tensor<i8>, %c: tensor<i8>, %d: tensor<i8>):
    stablehlo.return %c, %d : tensor<i8>, tensor<i8>
  }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<3000000000xi8>, tensor<3000000000xi8>, tensor<2x1xi32>, tensor<2xi8>, tensor<2xi8>) -> (tensor<3000000000xi8>, tensor<3000000000xi8>)
  return %1#0, %1#1 : tensor<3000000000xi8>, tensor<3000000000xi8>
}

func.func @more_places_than_i32_counts(%x: tensor<3000000000xi8>, %source: tensor<1500000000xi8>, %init: tensor<i8>) -> tensor<3000000000xi8> {
  %0 = "stablehlo.select_and_scatter"(%x, %source, %init) ({
  ^bb0(%a: tensor<i8>, %b: tensor<i8>):
    %c = stablehlo.compare GE, %a, %b : (tensor<i8>, tensor<i8>) -> tensor<i1>
    stablehlo.return %c : tensor<i1>
  }, {
  ^bb0(%a: tensor<i8>, %b: tensor<i8>):
    %c = stablehlo.add %a, %b : tensor<i8>
    stablehlo.return %c : tensor<i8>
  }) {window_dimensions = array<i64: 2>, window_strides = array<i64: 2>} : (tensor<3000000000xi8>, tensor<1500000000xi8>, tensor<i8>) -> tensor<3000000000xi8>
  return %0 : tensor<3000000000xi8>
}
