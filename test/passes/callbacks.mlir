// RUN: hlo-opt %s --split-input-file --drop-callbacks=target=iree 2>&1 | FileCheck %s
// RUN: hlo-opt %s --split-input-file --drop-callbacks | FileCheck %s --check-prefix=KEPT

// CHECK: warning: the target cannot call back into Python
// CHECK: func.func @main(%arg0: tensor<2xf32>) -> tensor<2xf32>
// CHECK-NOT: token
// CHECK: return
// KEPT: @xla_ffi_python_cpu_callback
func.func @main(%token: !stablehlo.token {jax.token = true}, %x: tensor<2xf32>) -> (!stablehlo.token {jax.token = true}, tensor<2xf32>) {
  %first = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %last = stablehlo.constant dense<3> : tensor<i32>
  %end, %n, %0 = stablehlo.while(%t = %token, %i = %first, %y = %x) : !stablehlo.token, tensor<i32>, tensor<2xf32>
  cond {
    %more = stablehlo.compare LT, %i, %last : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %u = "stablehlo.case"(%i) ({
      %v = stablehlo.custom_call @xla_ffi_python_cpu_callback(%t, %y) {has_side_effect = true, mhlo.backend_config = {index = 0 : ui64}} : (!stablehlo.token, tensor<2xf32>) -> !stablehlo.token
      stablehlo.return %v : !stablehlo.token
    }, {
      stablehlo.return %t : !stablehlo.token
    }) : (tensor<i32>) -> !stablehlo.token
    %z = stablehlo.add %y, %y : tensor<2xf32>
    stablehlo.custom_call @xla_ffi_python_cpu_callback(%z) {has_side_effect = true} : (tensor<2xf32>) -> ()
    stablehlo.return %u, %j, %z : !stablehlo.token, tensor<i32>, tensor<2xf32>
  }
  return %end, %0 : !stablehlo.token, tensor<2xf32>
}

// -----

// CHECK-LABEL: @a_callback_with_a_result
// CHECK: @xla_ffi_python_cpu_callback
func.func @a_callback_with_a_result(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.custom_call @xla_ffi_python_cpu_callback(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
