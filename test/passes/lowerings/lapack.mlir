// RUN: hlo-opt %s --split-input-file --verify-diagnostics --lower-custom-calls | FileCheck %s

// UNCHECKED: a failed factor differs from LAPACK's; test_exporters.py has the values.
// CHECK-LABEL: @potrf
// CHECK: stablehlo.cholesky %arg0, lower = true {mhlo.frontend_attributes = {group = "1"}}
// CHECK-NOT: custom_call
func.func @potrf(%a: tensor<?x3x3xf32>) -> (tensor<?x3x3xf32>, tensor<?xi32>) {
  %0:2 = stablehlo.custom_call @lapack_spotrf_ffi(%a) {mhlo.backend_config = {uplo = 76 : ui8}, mhlo.frontend_attributes = {group = "1", num_batch_dims = "1"}, operand_layouts = [dense<[1, 2, 0]> : tensor<3xindex>], result_layouts = [dense<[1, 2, 0]> : tensor<3xindex>, dense<0> : tensor<1xindex>]} : (tensor<?x3x3xf32>) -> (tensor<?x3x3xf32>, tensor<?xi32>)
  return %0#0, %0#1 : tensor<?x3x3xf32>, tensor<?xi32>
}

// -----

// UNCHECKED: a failed factor differs from LAPACK's, so only --check-firings has inputs for it.
// CHECK-LABEL: @static_potrf
// CHECK: stablehlo.cholesky
// CHECK-NOT: custom_call
func.func @static_potrf(%a: tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<i32>) {
  %0:2 = stablehlo.custom_call @lapack_spotrf_ffi(%a) {mhlo.backend_config = {uplo = 85 : ui8}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<> : tensor<0xindex>]} : (tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<i32>)
  return %0#0, %0#1 : tensor<3x3xf32>, tensor<i32>
}

// -----

// CHECK-LABEL: @trsm
// CHECK: left_side = true, lower = false, transpose_a = #stablehlo<transpose TRANSPOSE>, unit_diagonal = true
// The inputs are finite, as each implementation spreads a NaN to other elements of the solution.
func.func @trsm(%m: tensor<3x3xi8>, %n: tensor<3x2xi8>) -> tensor<3x2xf64> {
  %a = stablehlo.convert %m : (tensor<3x3xi8>) -> tensor<3x3xf64>
  %b = stablehlo.convert %n : (tensor<3x2xi8>) -> tensor<3x2xf64>
  %0 = stablehlo.custom_call @lapack_dtrsm_ffi(%a, %b) {mhlo.backend_config = {diag = 85 : ui8, side = 76 : ui8, trans_x = 84 : ui8, uplo = 85 : ui8}, operand_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<[0, 1]> : tensor<2xindex>], result_layouts = [dense<[0, 1]> : tensor<2xindex>]} : (tensor<3x3xf64>, tensor<3x2xf64>) -> tensor<3x2xf64>
  return %0 : tensor<3x2xf64>
}

// -----

func.func @unknown_flag(%a: tensor<3x3xf32>) -> tensor<3x3xf32> {
  // expected-error @+1 {{expected uplo to be 76 ('L') or 85 ('U'), but got 1}}
  %0:2 = stablehlo.custom_call @lapack_spotrf_ffi(%a) {mhlo.backend_config = {uplo = 1 : ui8}} : (tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<i32>)
  return %0#0 : tensor<3x3xf32>
}
