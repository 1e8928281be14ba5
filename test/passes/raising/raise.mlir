// RUN: hlo-opt %s --raise | FileCheck %s
// RUN: hlo-opt --raise=only=softmax,silu %s | FileCheck %s --check-prefix=ONLY
// RUN: hlo-opt --raise --explain raise-layer-norm %s 2>&1 | FileCheck %s --check-prefix=WHY

// ONLY-LABEL: func.func @layer_norm(
// ONLY-NOT: stablehlo.composite
// ONLY-LABEL: func.func @softmax(
// ONLY-LABEL: func.func @attention(
// ONLY: composite "hlo_opt.softmax"

// WHY-DAG: stablehlo.divide: its sums are over different axes
// WHY-DAG: stablehlo.divide: the root is not of the variance plus epsilon: 1 * mean(x²)

// CHECK-LABEL: func.func @layer_norm(
// CHECK: composite "hlo_opt.layer_norm" %arg0, {{.*}}{axis = 1 : i64, epsilon = 1.000000e-03 : f32}
func.func @layer_norm(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %quarter = stablehlo.constant dense<0.25> : tensor<4x4xf32>
  %total_rows = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %total = stablehlo.broadcast_in_dim %total_rows, dims = [0] : (tensor<4xf32>) -> tensor<4x4xf32>
  %mean = stablehlo.multiply %total, %quarter : tensor<4x4xf32>
  %centred = stablehlo.subtract %x, %mean : tensor<4x4xf32>
  %n = stablehlo.constant dense<4.0> : tensor<4x4xf32>
  %epsilon = stablehlo.constant dense<1.0e-03> : tensor<4x4xf32>
  %square = stablehlo.multiply %centred, %centred : tensor<4x4xf32>
  %sum_rows = stablehlo.reduce(%square init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %sum = stablehlo.broadcast_in_dim %sum_rows, dims = [0] : (tensor<4xf32>) -> tensor<4x4xf32>
  %v = stablehlo.divide %sum, %n : tensor<4x4xf32>
  %padded = stablehlo.add %v, %epsilon : tensor<4x4xf32>
  %d = stablehlo.sqrt %padded : tensor<4x4xf32>
  %y = stablehlo.divide %centred, %d : tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

// CHECK-LABEL: func.func @variance_over_another_axis(
// CHECK-NOT: composite
// CHECK: return
func.func @variance_over_another_axis(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %quarter = stablehlo.constant dense<0.25> : tensor<4x4xf32>
  %total_rows = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %total = stablehlo.broadcast_in_dim %total_rows, dims = [0] : (tensor<4xf32>) -> tensor<4x4xf32>
  %mean = stablehlo.multiply %total, %quarter : tensor<4x4xf32>
  %centred = stablehlo.subtract %x, %mean : tensor<4x4xf32>
  %n = stablehlo.constant dense<4.0> : tensor<4x4xf32>
  %epsilon = stablehlo.constant dense<1.0e-03> : tensor<4x4xf32>
  %square = stablehlo.multiply %centred, %centred : tensor<4x4xf32>
  %sum_rows = stablehlo.reduce(%square init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %sum = stablehlo.broadcast_in_dim %sum_rows, dims = [1] : (tensor<4xf32>) -> tensor<4x4xf32>
  %v = stablehlo.divide %sum, %n : tensor<4x4xf32>
  %padded = stablehlo.add %v, %epsilon : tensor<4x4xf32>
  %d = stablehlo.sqrt %padded : tensor<4x4xf32>
  %y = stablehlo.divide %centred, %d : tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

// CHECK-LABEL: func.func @rms_norm(
// CHECK: composite "hlo_opt.rms_norm" %arg0, {{.*}}{axis = 0 : i64, epsilon = 1.000000e-03 : f32}
func.func @rms_norm(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %n = stablehlo.constant dense<4.0> : tensor<4x4xf32>
  %epsilon = stablehlo.constant dense<1.0e-03> : tensor<4x4xf32>
  %square = stablehlo.multiply %x, %x : tensor<4x4xf32>
  %sum_rows = stablehlo.reduce(%square init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %sum = stablehlo.broadcast_in_dim %sum_rows, dims = [1] : (tensor<4xf32>) -> tensor<4x4xf32>
  %v = stablehlo.divide %sum, %n : tensor<4x4xf32>
  %padded = stablehlo.add %v, %epsilon : tensor<4x4xf32>
  %d = stablehlo.sqrt %padded : tensor<4x4xf32>
  %y = stablehlo.divide %x, %d : tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

// CHECK-LABEL: func.func @epsilon_outside_the_root(
// CHECK-NOT: composite
// CHECK: return
func.func @epsilon_outside_the_root(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %n = stablehlo.constant dense<4.0> : tensor<4x4xf32>
  %epsilon = stablehlo.constant dense<1.0e-03> : tensor<4x4xf32>
  %square = stablehlo.multiply %x, %x : tensor<4x4xf32>
  %sum_rows = stablehlo.reduce(%square init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %sum = stablehlo.broadcast_in_dim %sum_rows, dims = [0] : (tensor<4xf32>) -> tensor<4x4xf32>
  %v = stablehlo.divide %sum, %n : tensor<4x4xf32>
  %root = stablehlo.sqrt %v : tensor<4x4xf32>
  %d = stablehlo.add %root, %epsilon : tensor<4x4xf32>
  %y = stablehlo.divide %x, %d : tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

// CHECK-LABEL: func.func @softmax(
// CHECK: composite "hlo_opt.softmax" %arg0 {{.*}}{axis = 1 : i64}
func.func @softmax(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %low = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %max_rows = stablehlo.reduce(%x init: %low) applies stablehlo.maximum across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %max = stablehlo.broadcast_in_dim %max_rows, dims = [0] : (tensor<4xf32>) -> tensor<4x4xf32>
  %shifted = stablehlo.subtract %x, %max : tensor<4x4xf32>
  %exp = stablehlo.exponential %shifted : tensor<4x4xf32>
  %sum_rows = stablehlo.reduce(%exp init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %sum = stablehlo.broadcast_in_dim %sum_rows, dims = [0] : (tensor<4xf32>) -> tensor<4x4xf32>
  %y = stablehlo.divide %exp, %sum : tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

// CHECK-LABEL: func.func @maximum_over_another_axis(
// CHECK-NOT: composite
// CHECK: return
func.func @maximum_over_another_axis(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %low = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %max_rows = stablehlo.reduce(%x init: %low) applies stablehlo.maximum across dimensions = [0] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %max = stablehlo.broadcast_in_dim %max_rows, dims = [1] : (tensor<4xf32>) -> tensor<4x4xf32>
  %shifted = stablehlo.subtract %x, %max : tensor<4x4xf32>
  %exp = stablehlo.exponential %shifted : tensor<4x4xf32>
  %sum_rows = stablehlo.reduce(%exp init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %sum = stablehlo.broadcast_in_dim %sum_rows, dims = [0] : (tensor<4xf32>) -> tensor<4x4xf32>
  %y = stablehlo.divide %exp, %sum : tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

// CHECK-LABEL: func.func @log_softmax(
// CHECK: composite "hlo_opt.log_softmax" %arg0 {{.*}}{axis = 1 : i64}
func.func @log_softmax(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %low = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %max_rows = stablehlo.reduce(%x init: %low) applies stablehlo.maximum across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %max = stablehlo.broadcast_in_dim %max_rows, dims = [0] : (tensor<4xf32>) -> tensor<4x4xf32>
  %shifted = stablehlo.subtract %x, %max : tensor<4x4xf32>
  %exp = stablehlo.exponential %shifted : tensor<4x4xf32>
  %sum_rows = stablehlo.reduce(%exp init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %sum = stablehlo.broadcast_in_dim %sum_rows, dims = [0] : (tensor<4xf32>) -> tensor<4x4xf32>
  %log = stablehlo.log %sum : tensor<4x4xf32>
  %y = stablehlo.subtract %shifted, %log : tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

// CHECK-LABEL: func.func @maximum_not_subtracted(
// CHECK-NOT: composite
// CHECK: return
func.func @maximum_not_subtracted(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %low = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %max_rows = stablehlo.reduce(%x init: %low) applies stablehlo.maximum across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %max = stablehlo.broadcast_in_dim %max_rows, dims = [0] : (tensor<4xf32>) -> tensor<4x4xf32>
  %shifted = stablehlo.subtract %x, %max : tensor<4x4xf32>
  %exp = stablehlo.exponential %shifted : tensor<4x4xf32>
  %sum_rows = stablehlo.reduce(%exp init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %sum = stablehlo.broadcast_in_dim %sum_rows, dims = [0] : (tensor<4xf32>) -> tensor<4x4xf32>
  %log = stablehlo.log %sum : tensor<4x4xf32>
  %y = stablehlo.subtract %x, %log : tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

// CHECK-LABEL: func.func @gelu(
// CHECK: composite "hlo_opt.gelu" %arg0 {{.*}}{approximate = true}
func.func @gelu(%x: tensor<4xbf16>) -> tensor<4xbf16> {
  %half = stablehlo.constant dense<0.5> : tensor<4xbf16>
  %one = stablehlo.constant dense<1.0> : tensor<4xbf16>
  %a = stablehlo.constant dense<0.7978846> : tensor<4xbf16>
  %b = stablehlo.constant dense<0.044715> : tensor<4xbf16>
  %0 = stablehlo.multiply %x, %x : tensor<4xbf16>
  %1 = stablehlo.multiply %0, %x : tensor<4xbf16>
  %2 = stablehlo.multiply %1, %b : tensor<4xbf16>
  %3 = stablehlo.add %x, %2 : tensor<4xbf16>
  %4 = stablehlo.multiply %3, %a : tensor<4xbf16>
  %5 = stablehlo.tanh %4 : tensor<4xbf16>
  %6 = stablehlo.add %5, %one : tensor<4xbf16>
  %7 = stablehlo.multiply %x, %half : tensor<4xbf16>
  %y = stablehlo.multiply %7, %6 : tensor<4xbf16>
  return %y : tensor<4xbf16>
}

// CHECK-LABEL: func.func @wrong_constant(
// CHECK-NOT: composite
// CHECK: return
func.func @wrong_constant(%x: tensor<4xbf16>) -> tensor<4xbf16> {
  %half = stablehlo.constant dense<0.5> : tensor<4xbf16>
  %one = stablehlo.constant dense<1.0> : tensor<4xbf16>
  %a = stablehlo.constant dense<0.7978846> : tensor<4xbf16>
  %b = stablehlo.constant dense<0.06> : tensor<4xbf16>
  %0 = stablehlo.multiply %x, %x : tensor<4xbf16>
  %1 = stablehlo.multiply %0, %x : tensor<4xbf16>
  %2 = stablehlo.multiply %1, %b : tensor<4xbf16>
  %3 = stablehlo.add %x, %2 : tensor<4xbf16>
  %4 = stablehlo.multiply %3, %a : tensor<4xbf16>
  %5 = stablehlo.tanh %4 : tensor<4xbf16>
  %6 = stablehlo.add %5, %one : tensor<4xbf16>
  %7 = stablehlo.multiply %x, %half : tensor<4xbf16>
  %y = stablehlo.multiply %7, %6 : tensor<4xbf16>
  return %y : tensor<4xbf16>
}

// CHECK-LABEL: func.func @silu(
// CHECK: composite "hlo_opt.silu" %arg0
func.func @silu(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %0 = stablehlo.logistic %x : tensor<4x4xf32>
  %y = stablehlo.multiply %x, %0 : tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

// CHECK-LABEL: func.func @gate_used_again(
// CHECK-NOT: composite
// CHECK: return
func.func @gate_used_again(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %0 = stablehlo.logistic %x : tensor<4x4xf32>
  %1 = stablehlo.multiply %x, %0 : tensor<4x4xf32>
  %y = stablehlo.add %0, %1 : tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

// CHECK-LABEL: func.func @attention(
// CHECK: composite "hlo_opt.attention" {{.*}}scale = 5.000000e-01 : f32{{.*}} -> tensor<1x1x4x4xf32>
func.func @attention(%q: tensor<4x4xf32>, %k: tensor<4x4xf32>, %v: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %scale = stablehlo.constant dense<0.5> : tensor<4x4xf32>
  %dot = stablehlo.dot_general %q, %k, contracting_dims = [1] x [1] : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
  %s = stablehlo.multiply %dot, %scale : tensor<4x4xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %low = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %max_rows = stablehlo.reduce(%s init: %low) applies stablehlo.maximum across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %max = stablehlo.broadcast_in_dim %max_rows, dims = [0] : (tensor<4xf32>) -> tensor<4x4xf32>
  %shifted = stablehlo.subtract %s, %max : tensor<4x4xf32>
  %exp = stablehlo.exponential %shifted : tensor<4x4xf32>
  %sum_rows = stablehlo.reduce(%exp init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %sum = stablehlo.broadcast_in_dim %sum_rows, dims = [0] : (tensor<4xf32>) -> tensor<4x4xf32>
  %p = stablehlo.divide %exp, %sum : tensor<4x4xf32>
  %y = stablehlo.dot_general %p, %v, contracting_dims = [1] x [0] : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

// CHECK-LABEL: func.func @softmax_over_the_queries(
// CHECK: composite "hlo_opt.softmax"
// CHECK-NEXT: stablehlo.dot_general
func.func @softmax_over_the_queries(%q: tensor<4x4xf32>, %k: tensor<4x4xf32>, %v: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %scale = stablehlo.constant dense<0.5> : tensor<4x4xf32>
  %dot = stablehlo.dot_general %q, %k, contracting_dims = [1] x [1] : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
  %s = stablehlo.multiply %dot, %scale : tensor<4x4xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %low = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %max_rows = stablehlo.reduce(%s init: %low) applies stablehlo.maximum across dimensions = [0] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %max = stablehlo.broadcast_in_dim %max_rows, dims = [1] : (tensor<4xf32>) -> tensor<4x4xf32>
  %shifted = stablehlo.subtract %s, %max : tensor<4x4xf32>
  %exp = stablehlo.exponential %shifted : tensor<4x4xf32>
  %sum_rows = stablehlo.reduce(%exp init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<4x4xf32>, tensor<f32>) -> tensor<4xf32>
  %sum = stablehlo.broadcast_in_dim %sum_rows, dims = [1] : (tensor<4xf32>) -> tensor<4x4xf32>
  %p = stablehlo.divide %exp, %sum : tensor<4x4xf32>
  %y = stablehlo.dot_general %p, %v, contracting_dims = [1] x [0] : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}
