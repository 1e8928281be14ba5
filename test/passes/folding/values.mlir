// RUN: hlo-opt %s --fold | FileCheck %s

// CHECK-LABEL: @causal_mask
// CHECK-NEXT: stablehlo.constant dense<{{\[\[}}true, false], [true, true]]>
// CHECK-NEXT: return
func.func @causal_mask() -> tensor<2x2xi1> {
  %row = stablehlo.iota dim = 0 : tensor<2x2xi32>
  %column = stablehlo.iota dim = 1 : tensor<2x2xi32>
  %0 = stablehlo.compare GE, %row, %column : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi1>
  return %0 : tensor<2x2xi1>
}

// CHECK-LABEL: @dimension_size
// CHECK-NEXT: stablehlo.constant dense<3>
// CHECK-NEXT: return
func.func @dimension_size(%x: tensor<2x3xf32>) -> tensor<i32> {
  %0 = stablehlo.get_dimension_size %x, dim = 1 : (tensor<2x3xf32>) -> tensor<i32>
  return %0 : tensor<i32>
}

// CHECK-LABEL: @loop
// CHECK-NEXT: stablehlo.constant dense<128>
// CHECK-NEXT: return
func.func @loop() -> tensor<i32> {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %limit = stablehlo.constant dense<100> : tensor<i32>
  %0 = stablehlo.while(%n = %one) : tensor<i32>
  cond {
    %go = stablehlo.compare LT, %n, %limit : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %next = stablehlo.add %n, %n : tensor<i32>
    stablehlo.return %next : tensor<i32>
  }
  return %0 : tensor<i32>
}

// CHECK-LABEL: @tuple_and_map
// CHECK-NEXT: stablehlo.constant dense<[1, 4]>
// CHECK-NEXT: return
func.func @tuple_and_map() -> tensor<2xi32> {
  %c = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %t = stablehlo.tuple %c : tuple<tensor<2xi32>>
  %x = stablehlo.get_tuple_element %t[0] : (tuple<tensor<2xi32>>) -> tensor<2xi32>
  %0 = "stablehlo.map"(%x) ({
  ^bb0(%a: tensor<i32>):
    %square = stablehlo.multiply %a, %a : tensor<i32>
    stablehlo.return %square : tensor<i32>
  }) {dimensions = array<i64: 0>} : (tensor<2xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

// CHECK-LABEL: @batch_norm
// CHECK-NEXT: stablehlo.constant dense<[4.000000e+00, 3.000000e+00]>
// CHECK-NEXT: return
func.func @batch_norm() -> tensor<2xf32> {
  %x = stablehlo.constant dense<[5.0, 3.0]> : tensor<2xf32>
  %c = stablehlo.constant dense<[3.0, 3.0]> : tensor<2xf32>
  %one = stablehlo.constant dense<1.0> : tensor<2xf32>
  %0 = "stablehlo.batch_norm_inference"(%x, %one, %c, %c, %c) {epsilon = 1.0 : f32, feature_index = 0 : i64} : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @chlo
// CHECK-NEXT: stablehlo.constant dense<2.250000e+00>
// CHECK-NEXT: return
func.func @chlo() -> tensor<f32> {
  %x = stablehlo.constant dense<1.5> : tensor<f32>
  %0 = chlo.square %x : tensor<f32> -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: @bitcast_between_widths
// CHECK-NEXT: stablehlo.constant dense<{{\[\[}}2, 1], [-1, -1]]>
// CHECK-NEXT: stablehlo.constant dense<-65278>
// CHECK-NEXT: return
func.func @bitcast_between_widths() -> (tensor<2x2xi8>, tensor<i32>) {
  %x = stablehlo.constant dense<[258, -1]> : tensor<2xi16>
  %0 = stablehlo.bitcast_convert %x : (tensor<2xi16>) -> tensor<2x2xi8>
  %1 = stablehlo.bitcast_convert %x : (tensor<2xi16>) -> tensor<i32>
  return %0, %1 : tensor<2x2xi8>, tensor<i32>
}

// CHECK-LABEL: @dynamic_ops
// CHECK-NEXT: stablehlo.constant dense<[9, 0, 9, 1, 9]>
// CHECK-NEXT: return
func.func @dynamic_ops() -> tensor<5xi32> {
  %one = stablehlo.constant dense<1> : tensor<1xi64>
  %two = stablehlo.constant dense<2> : tensor<1xi64>
  %fill = stablehlo.constant dense<9> : tensor<i32>
  %0 = stablehlo.dynamic_iota %two, dim = 0 : (tensor<1xi64>) -> tensor<2xi32>
  %1 = stablehlo.dynamic_pad %0, %fill, %one, %one, %one : (tensor<2xi32>, tensor<i32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<5xi32>
  return %1 : tensor<5xi32>
}
