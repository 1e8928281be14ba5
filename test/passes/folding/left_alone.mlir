// RUN: hlo-opt %s --fold | FileCheck %s
// UNCHECKED: the implementation chooses these results, and one loop never ends

// CHECK-LABEL: @undefined_integers
// CHECK: stablehlo.divide
// CHECK: stablehlo.remainder
// CHECK: stablehlo.convert
func.func @undefined_integers() -> (tensor<i8>, tensor<i8>, tensor<i8>) {
  %least = stablehlo.constant dense<-128> : tensor<i8>
  %minus = stablehlo.constant dense<-1> : tensor<i8>
  %zero = stablehlo.constant dense<0> : tensor<i8>
  %big = stablehlo.constant dense<128.0> : tensor<f32>
  %0 = stablehlo.divide %least, %minus : tensor<i8>
  %1 = stablehlo.remainder %minus, %zero : tensor<i8>
  %2 = stablehlo.convert %big : (tensor<f32>) -> tensor<i8>
  return %0, %1, %2 : tensor<i8>, tensor<i8>, tensor<i8>
}

// CHECK-LABEL: @colliding_updates
// CHECK: stablehlo.scatter
func.func @colliding_updates() -> tensor<2xi32> {
  %x = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %at = stablehlo.constant dense<0> : tensor<2xi32>
  %0 = "stablehlo.scatter"(%x, %at, %x) ({
  ^bb0(%old: tensor<i32>, %new: tensor<i32>):
    stablehlo.return %new : tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// CHECK-LABEL: @ties_of_an_unstable_sort
// CHECK: stablehlo.sort
func.func @ties_of_an_unstable_sort() -> tensor<2xf32> {
  %x = stablehlo.constant dense<[0.0, -0.0]> : tensor<2xf32>
  %0 = "stablehlo.sort"(%x) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %less = stablehlo.compare LT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) {dimension = 0 : i64, is_stable = false} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @chosen_accuracy
// CHECK: stablehlo.dot_general
// CHECK: stablehlo.exponential
func.func @chosen_accuracy() -> (tensor<f32>, tensor<2xf32>) {
  %x = stablehlo.constant dense<[1.1, 2.2]> : tensor<2xf32>
  %0 = stablehlo.dot_general %x, %x, contracting_dims = [0] x [0], algorithm = <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>
  %1 = stablehlo.exponential %x {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<2xf32>
  return %0, %1 : tensor<f32>, tensor<2xf32>
}

// CHECK-LABEL: @endless_loop
// CHECK: stablehlo.while
func.func @endless_loop() -> tensor<i1> {
  %true = stablehlo.constant dense<true> : tensor<i1>
  %0 = stablehlo.while(%go = %true) : tensor<i1>
  cond {
    stablehlo.return %go : tensor<i1>
  } do {
    stablehlo.return %go : tensor<i1>
  }
  return %0 : tensor<i1>
}

// CHECK-LABEL: @unknown_extent
// CHECK: stablehlo.get_dimension_size
func.func @unknown_extent(%x: tensor<?xf32>) -> tensor<i32> {
  %0 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  return %0 : tensor<i32>
}

// CHECK-LABEL: @fft_length_against_the_shape
// CHECK: stablehlo.fft
func.func @fft_length_against_the_shape() -> tensor<2xcomplex<f32>> {
  %0 = stablehlo.constant dense<[(1.0, 0.0), (2.0, 0.0)]> : tensor<2xcomplex<f32>>
  %1 = stablehlo.fft %0, type = FFT, length = [1] : (tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>
  return %1 : tensor<2xcomplex<f32>>
}

// CHECK-LABEL: @signed_compared_as_unsigned
// CHECK: stablehlo.compare
func.func @signed_compared_as_unsigned() -> tensor<i1> {
  %a = stablehlo.constant dense<-1> : tensor<i32>
  %b = stablehlo.constant dense<1> : tensor<i32>
  %0 = stablehlo.compare LT, %a, %b, UNSIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %0 : tensor<i1>
}
