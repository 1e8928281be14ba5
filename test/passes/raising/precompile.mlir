// RUN: hlo-opt %s --precompile=target=%S/Inputs/kernels.toml | FileCheck %s
// UNCHECKED: no engine runs the custom call

// CHECK-LABEL: func.func @main
// CHECK: %[[NORM:.*]] = stablehlo.composite "odml.rms_norm" %arg0, %{{.*}}epsilon = 1.000000e-03
// CHECK-NEXT: stablehlo.custom_call @npu_softmax(%[[NORM]]) {{.*}}backend_config = {axis = 1 : i64}
// CHECK-NEXT: stablehlo.logistic
// CHECK: func.func private @hlo_opt.rms_norm(%arg0: tensor<4x4xf32>, %arg1: tensor<4xf32>)
// CHECK-NOT: func.func
func.func @main(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %n = stablehlo.constant dense<4.0> : tensor<4x4xf32>
  %epsilon = stablehlo.constant dense<1.0e-03> : tensor<4x4xf32>
  %square = stablehlo.multiply %x, %x : tensor<4x4xf32>
  %sum_rows = stablehlo.reduce(%square init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %sum = stablehlo.broadcast_in_dim %sum_rows, dims = [0] : (tensor<4xf32>) -> tensor<4x4xf32>
  %v = stablehlo.divide %sum, %n : tensor<4x4xf32>
  %padded = stablehlo.add %v, %epsilon : tensor<4x4xf32>
  %d = stablehlo.sqrt %padded : tensor<4x4xf32>
  %norm = stablehlo.divide %x, %d : tensor<4x4xf32>
  %low = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %max_rows = stablehlo.reduce(%norm init: %low) applies stablehlo.maximum across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %max = stablehlo.broadcast_in_dim %max_rows, dims = [0] : (tensor<4xf32>) -> tensor<4x4xf32>
  %shifted = stablehlo.subtract %norm, %max : tensor<4x4xf32>
  %exp = stablehlo.exponential %shifted : tensor<4x4xf32>
  %total_rows = stablehlo.reduce(%exp init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %total = stablehlo.broadcast_in_dim %total_rows, dims = [0] : (tensor<4xf32>) -> tensor<4x4xf32>
  %p = stablehlo.divide %exp, %total : tensor<4x4xf32>
  %gate = stablehlo.logistic %p : tensor<4x4xf32>
  %y = stablehlo.multiply %p, %gate : tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}
