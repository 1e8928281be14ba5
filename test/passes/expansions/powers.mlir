// RUN: hlo-opt %s --pipeline='expand{target=iree}' --rtol=2e-5 | FileCheck %s

// CHECK-LABEL: @any_base(
// CHECK-NOT: stablehlo.power{{ }}
// CHECK: stablehlo.exponential
// CHECK-NOT: stablehlo.power{{ }}
func.func @any_base(%x: tensor<8xf32>, %y: tensor<8xf32>) -> tensor<8xf32> {
  %0 = stablehlo.power %x, %y : tensor<8xf32>
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: @dynamic(
// CHECK-NOT: stablehlo.power{{ }}
// CHECK: stablehlo.exponential
// CHECK-NOT: stablehlo.power{{ }}
func.func @dynamic(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %0 = stablehlo.power %x, %y : tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @negative_base(
// CHECK-NOT: stablehlo.power{{ }}
// CHECK: stablehlo.exponential
// CHECK-NOT: stablehlo.power{{ }}
func.func @negative_base(%y: tensor<8xf32>) -> tensor<8xf32> {
  %x = stablehlo.constant dense<-2.0> : tensor<8xf32>
  %0 = stablehlo.power %x, %y : tensor<8xf32>
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: @whole_exponent(
// CHECK-NOT: stablehlo.power{{ }}
// CHECK: stablehlo.divide
// CHECK-NOT: stablehlo.power{{ }}
func.func @whole_exponent(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = stablehlo.constant dense<-5.0> : tensor<8xf32>
  %0 = stablehlo.power %x, %y : tensor<8xf32>
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: @positive_base(
// CHECK: %0 = stablehlo.power
// CHECK-NEXT: return %0
func.func @positive_base(%y: tensor<8xf32>) -> tensor<8xf32> {
  %x = stablehlo.constant dense<10000.0> : tensor<8xf32>
  %0 = stablehlo.power %x, %y : tensor<8xf32>
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: @cube(
// CHECK: %0 = stablehlo.power
// CHECK-NEXT: return %0
func.func @cube(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = stablehlo.constant dense<3.0> : tensor<8xf32>
  %0 = stablehlo.power %x, %y : tensor<8xf32>
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: @fractional_exponent(
// CHECK: %0 = stablehlo.power
// CHECK-NEXT: return %0
func.func @fractional_exponent(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = stablehlo.constant dense<1.5> : tensor<8xf32>
  %0 = stablehlo.power %x, %y : tensor<8xf32>
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: @converted_exponent(
// CHECK: stablehlo.power
func.func @converted_exponent(%x: tensor<8xf32>) -> tensor<8xf32> {
  %two = stablehlo.constant dense<2> : tensor<i64>
  %0 = stablehlo.convert %two : (tensor<i64>) -> tensor<f32>
  %1 = stablehlo.broadcast_in_dim %0, dims = [] : (tensor<f32>) -> tensor<8xf32>
  %2 = stablehlo.power %x, %1 : tensor<8xf32>
  return %2 : tensor<8xf32>
}

// CHECK-LABEL: @integers(
// CHECK-COUNT-7: stablehlo.shift_right_logical
// CHECK: stablehlo.select
func.func @integers(%x: tensor<8xi32>, %y: tensor<8xi32>) -> tensor<8xi32> {
  %0 = stablehlo.power %x, %y : tensor<8xi32>
  return %0 : tensor<8xi32>
}

// CHECK-LABEL: @unsigned(
// CHECK-COUNT-2: stablehlo.shift_right_logical
// CHECK-NOT: stablehlo.select
func.func @unsigned(%x: tensor<8xui8>, %y: tensor<8xui8>) -> tensor<8xui8> {
  %0 = stablehlo.power %x, %y : tensor<8xui8>
  return %0 : tensor<8xui8>
}

// CHECK-LABEL: @small_integer_exponent(
// CHECK: %0 = stablehlo.power
// CHECK-NEXT: return %0
func.func @small_integer_exponent(%x: tensor<8xi32>) -> tensor<8xi32> {
  %y = stablehlo.constant dense<63> : tensor<8xi32>
  %0 = stablehlo.power %x, %y : tensor<8xi32>
  return %0 : tensor<8xi32>
}

// CHECK-LABEL: @cbrt(
// CHECK-NOT: stablehlo.cbrt{{ }}
// CHECK: stablehlo.log
// CHECK-NOT: stablehlo.cbrt{{ }}
func.func @cbrt(%x: tensor<8xf32>) -> tensor<8xf32> {
  %0 = stablehlo.cbrt %x : tensor<8xf32>
  return %0 : tensor<8xf32>
}
