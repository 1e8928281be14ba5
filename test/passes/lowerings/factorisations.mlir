// RUN: hlo-opt %s --lower-custom-calls | FileCheck %s

// CHECK-LABEL: @lu(
// CHECK-NOT: custom_call
// CHECK: stablehlo.while
func.func @lu(%a: tensor<4x2xf32>) -> (tensor<4x2xf32>, tensor<2xi32>, tensor<i32>) {
  %0, %1, %2 = stablehlo.custom_call @lapack_sgetrf_ffi(%a) {mhlo.backend_config = {}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<> : tensor<0xindex>]} : (tensor<4x2xf32>) -> (tensor<4x2xf32>, tensor<2xi32>, tensor<i32>)
  return %0, %1, %2 : tensor<4x2xf32>, tensor<2xi32>, tensor<i32>
}

// CHECK-LABEL: @permutation(
// CHECK-NOT: custom_call
// CHECK: stablehlo.while
func.func @permutation(%a: tensor<2xi32>) -> tensor<4xi32> {
  %0 = stablehlo.custom_call @cu_lu_pivots_to_permutation(%a) {mhlo.backend_config = {}, operand_layouts = [dense<0> : tensor<1xindex>], result_layouts = [dense<0> : tensor<1xindex>]} : (tensor<2xi32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// CHECK-LABEL: @qr(
// CHECK-NOT: custom_call
// CHECK: stablehlo.while
func.func @qr(%a: tensor<4x2xf32>) -> (tensor<4x2xf32>, tensor<2xf32>) {
  %0, %1 = stablehlo.custom_call @lapack_sgeqrf_ffi(%a) {mhlo.backend_config = {}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>]} : (tensor<4x2xf32>) -> (tensor<4x2xf32>, tensor<2xf32>)
  return %0, %1 : tensor<4x2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @pivoted_qr(
// CHECK-NOT: custom_call
// CHECK: stablehlo.while
func.func @pivoted_qr(%a: tensor<4x2xf32>, %b: tensor<2xi32>) -> (tensor<4x2xf32>, tensor<2xi32>, tensor<2xf32>) {
  %0, %1, %2 = stablehlo.custom_call @lapack_sgeqp3_ffi(%a, %b) {mhlo.backend_config = {}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<0> : tensor<1xindex>]} : (tensor<4x2xf32>, tensor<2xi32>) -> (tensor<4x2xf32>, tensor<2xi32>, tensor<2xf32>)
  return %0, %1, %2 : tensor<4x2xf32>, tensor<2xi32>, tensor<2xf32>
}

// CHECK-LABEL: @product(
// CHECK-NOT: custom_call
// CHECK: stablehlo.while
func.func @product(%a: tensor<3x3xf32>, %b: tensor<3xf32>) -> tensor<3x3xf32> {
  %0 = stablehlo.custom_call @lapack_sorgqr_ffi(%a, %b) {mhlo.backend_config = {}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>]} : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<3x3xf32>
  return %0 : tensor<3x3xf32>
}

// CHECK-LABEL: @hessenberg(
// CHECK-NOT: custom_call
// CHECK: stablehlo.while
func.func @hessenberg(%a: tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<2xf32>, tensor<i32>) {
  %0, %1, %2 = stablehlo.custom_call @lapack_sgehrd_ffi(%a) {mhlo.backend_config = {high = 3 : i32, low = 1 : i32}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<> : tensor<0xindex>]} : (tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<2xf32>, tensor<i32>)
  return %0, %1, %2 : tensor<3x3xf32>, tensor<2xf32>, tensor<i32>
}

// CHECK-LABEL: @tridiagonal(
// CHECK-NOT: custom_call
// CHECK: stablehlo.while
func.func @tridiagonal(%a: tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<3xf32>, tensor<2xf32>, tensor<2xf32>, tensor<i32>) {
  %0, %1, %2, %3, %4 = stablehlo.custom_call @lapack_ssytrd_ffi(%a) {mhlo.backend_config = {uplo = 76 : ui8}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<0> : tensor<1xindex>, dense<0> : tensor<1xindex>, dense<> : tensor<0xindex>]} : (tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<3xf32>, tensor<2xf32>, tensor<2xf32>, tensor<i32>)
  return %0, %1, %2, %3, %4 : tensor<3x3xf32>, tensor<3xf32>, tensor<2xf32>, tensor<2xf32>, tensor<i32>
}

// CHECK-LABEL: @tridiagonal_solve(
// CHECK-NOT: custom_call
// CHECK: stablehlo.while
func.func @tridiagonal_solve(%a: tensor<3xf32>, %b: tensor<3xf32>, %c: tensor<3xf32>, %d: tensor<3x2xf32>) -> (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3x2xf32>, tensor<i32>) {
  %0, %1, %2, %3, %4 = stablehlo.custom_call @lapack_sgtsv_ffi(%a, %b, %c, %d) {mhlo.backend_config = {}, operand_layouts = [dense<0> : tensor<1xindex>, dense<0> : tensor<1xindex>, dense<0> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<0> : tensor<1xindex>, dense<0> : tensor<1xindex>, dense<0> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]} : (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3x2xf32>) -> (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3x2xf32>, tensor<i32>)
  return %0, %1, %2, %3, %4 : tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3x2xf32>, tensor<i32>
}

// CHECK-LABEL: @eigh(
// CHECK-NOT: custom_call
// CHECK: stablehlo.while
func.func @eigh(%a: tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<3xf32>, tensor<i32>) {
  %0, %1, %2 = stablehlo.custom_call @lapack_ssyevd_ffi(%a) {mhlo.backend_config = {mode = 86 : ui8, uplo = 76 : ui8}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<> : tensor<0xindex>]} : (tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<3xf32>, tensor<i32>)
  return %0, %1, %2 : tensor<3x3xf32>, tensor<3xf32>, tensor<i32>
}

// CHECK-LABEL: @svd(
// CHECK-NOT: custom_call
// CHECK: stablehlo.while
func.func @svd(%a: tensor<4x2xf32>) -> (tensor<4x2xf32>, tensor<2xf32>, tensor<4x4xf32>, tensor<2x2xf32>, tensor<i32>) {
  %0, %1, %2, %3, %4 = stablehlo.custom_call @lapack_sgesdd_ffi(%a) {mhlo.backend_config = {mode = 65 : ui8}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>, dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]} : (tensor<4x2xf32>) -> (tensor<4x2xf32>, tensor<2xf32>, tensor<4x4xf32>, tensor<2x2xf32>, tensor<i32>)
  return %0, %1, %2, %3, %4 : tensor<4x2xf32>, tensor<2xf32>, tensor<4x4xf32>, tensor<2x2xf32>, tensor<i32>
}

// CHECK-LABEL: @multiply_by_q(
// CHECK-NOT: custom_call
// CHECK: stablehlo.while
func.func @multiply_by_q(%a: tensor<3x3xf32>, %b: tensor<3xf32>, %c: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %0 = stablehlo.custom_call @lapack_sormqr_ffi(%a, %b, %c) {mhlo.backend_config = {left = true, transpose = false}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>]} : (tensor<3x3xf32>, tensor<3xf32>, tensor<3x3xf32>) -> tensor<3x3xf32>
  return %0 : tensor<3x3xf32>
}

// CHECK-LABEL: @lgamma(
// CHECK-NOT: custom_call
// CHECK: stablehlo.log
func.func @lgamma(%a: tensor<3xf32>) -> tensor<3xf32> {
  %0 = stablehlo.custom_call @cpu_lgamma_ffi(%a) {mhlo.backend_config = {}, operand_layouts = [dense<0> : tensor<1xindex>], result_layouts = [dense<0> : tensor<1xindex>]} : (tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: @a_part_of_the_matrix(
// CHECK: custom_call
func.func @a_part_of_the_matrix(%a: tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<2xf32>, tensor<i32>) {
  %0, %1, %2 = stablehlo.custom_call @lapack_sgehrd_ffi(%a) {mhlo.backend_config = {high = 3 : i32, low = 2 : i32}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<> : tensor<0xindex>]} : (tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<2xf32>, tensor<i32>)
  return %0, %1, %2 : tensor<3x3xf32>, tensor<2xf32>, tensor<i32>
}
