// RUN: hlo-opt %s --expand=target=iree | FileCheck %s

// CHECK-LABEL: @sub_byte_arithmetic(
// CHECK-NOT: xi4>
func.func @sub_byte_arithmetic(%x: tensor<3xi8>) -> tensor<3xi8> {
  %n = stablehlo.convert %x : (tensor<3xi8>) -> tensor<3xi4>
  %s = stablehlo.slice %n [0:3] : (tensor<3xi4>) -> tensor<3xi4>
  %r = stablehlo.reverse %s, dims = [0] : tensor<3xi4>
  %0 = stablehlo.convert %r : (tensor<3xi4>) -> tensor<3xi8>
  return %0 : tensor<3xi8>
}

// CHECK-LABEL: @sub_byte_result(
// CHECK: bitcast_convert {{.*}} (tensor<15xui8>) -> tensor<15x2xi4>
func.func @sub_byte_result(%x: tensor<5x6xi8>) -> tensor<5x6xi4> {
  %0 = "stablehlo.convert"(%x) : (tensor<5x6xi8>) -> tensor<5x6xi4>
  return %0 : tensor<5x6xi4>
}

// CHECK-LABEL: @wraps(
// CHECK: stablehlo.multiply {{.*}} : tensor<6xi8>
func.func @wraps(%x: tensor<6xi4>, %y: tensor<6xi4>) -> tensor<6xi8> {
  %0 = stablehlo.multiply %x, %y : tensor<6xi4>
  %1 = stablehlo.convert %0 : (tensor<6xi4>) -> tensor<6xi8>
  return %1 : tensor<6xi8>
}

// CHECK-LABEL: @unsigned(
// CHECK: stablehlo.subtract {{.*}} : tensor<6xui8>
func.func @unsigned(%x: tensor<6xui4>, %y: tensor<6xui4>) -> tensor<6xi8> {
  %0 = stablehlo.subtract %x, %y : tensor<6xui4>
  %1 = stablehlo.convert %0 : (tensor<6xui4>) -> tensor<6xi8>
  return %1 : tensor<6xi8>
}

// CHECK-LABEL: @logical_shift(
// CHECK: stablehlo.shift_right_logical {{.*}} : tensor<6xi8>
func.func @logical_shift(%x: tensor<6xi4>, %y: tensor<6xi4>) -> tensor<6xi8> {
  %0 = stablehlo.shift_right_logical %x, %y : tensor<6xi4>
  %1 = stablehlo.convert %0 : (tensor<6xi4>) -> tensor<6xi8>
  return %1 : tensor<6xi8>
}

// CHECK-LABEL: @arithmetic_shift_of_unsigned(
// CHECK: stablehlo.shift_left {{.*}} : tensor<6xui8>
// CHECK-COUNT-2: stablehlo.shift_right_arithmetic {{.*}} : tensor<6xui8>
func.func @arithmetic_shift_of_unsigned(%x: tensor<6xui4>, %y: tensor<6xui4>) -> tensor<6xui8> {
  %0 = stablehlo.shift_right_arithmetic %x, %y : tensor<6xui4>
  %1 = stablehlo.convert %0 : (tensor<6xui4>) -> tensor<6xui8>
  return %1 : tensor<6xui8>
}

// CHECK-LABEL: @left_shift(
// CHECK: stablehlo.shift_left {{.*}} : tensor<6xi8>
func.func @left_shift(%x: tensor<6xi4>, %y: tensor<6xi4>) -> tensor<6xi8> {
  %0 = stablehlo.shift_left %x, %y : tensor<6xi4>
  %1 = stablehlo.convert %0 : (tensor<6xi4>) -> tensor<6xi8>
  return %1 : tensor<6xi8>
}

// CHECK-LABEL: @leading_zeros(
// CHECK: stablehlo.count_leading_zeros {{.*}} : tensor<6xi8>
func.func @leading_zeros(%x: tensor<6xi4>, %y: tensor<6xi4>) -> tensor<6xi8> {
  %0 = stablehlo.count_leading_zeros %x : tensor<6xi4>
  %1 = stablehlo.convert %0 : (tensor<6xi4>) -> tensor<6xi8>
  return %1 : tensor<6xi8>
}

// CHECK-LABEL: @ones(
// CHECK: stablehlo.popcnt {{.*}} : tensor<6xi8>
func.func @ones(%x: tensor<6xi4>, %y: tensor<6xi4>) -> tensor<6xi8> {
  %0 = stablehlo.popcnt %x : tensor<6xi4>
  %1 = stablehlo.convert %0 : (tensor<6xi4>) -> tensor<6xi8>
  return %1 : tensor<6xi8>
}

// CHECK-LABEL: @saturates(
// CHECK: clamp
func.func @saturates(%x: tensor<6xf32>) -> tensor<6xi4> {
  %0 = stablehlo.convert %x : (tensor<6xf32>) -> tensor<6xi4>
  return %0 : tensor<6xi4>
}

// CHECK-LABEL: @from_parts(
// CHECK: reduce
func.func @from_parts(%x: tensor<3x4xi4>) -> tensor<3xi16> {
  %0 = stablehlo.bitcast_convert %x : (tensor<3x4xi4>) -> tensor<3xi16>
  return %0 : tensor<3xi16>
}

// CHECK-LABEL: @to_parts(
// CHECK: shift_right_logical
func.func @to_parts(%x: tensor<3xf16>) -> tensor<3x4xui4> {
  %0 = stablehlo.bitcast_convert %x : (tensor<3xf16>) -> tensor<3x4xui4>
  return %0 : tensor<3x4xui4>
}

// CHECK-LABEL: @long_rows(
// CHECK-NEXT: convert %arg0
// CHECK-NEXT: return
func.func @long_rows(%x: tensor<2x64xi4>) -> tensor<2x64xi8> {
  %0 = stablehlo.convert %x : (tensor<2x64xi4>) -> tensor<2x64xi8>
  return %0 : tensor<2x64xi8>
}

// CHECK-LABEL: @bytes(
// CHECK-NEXT: negate %arg0
func.func @bytes(%x: tensor<6xi8>) -> tensor<6xi8> {
  %0 = stablehlo.negate %x : (tensor<6xi8>) -> tensor<6xi8>
  return %0 : tensor<6xi8>
}
