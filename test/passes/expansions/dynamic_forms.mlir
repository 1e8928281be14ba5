// RUN: hlo-opt %s --pipeline='expand{target=iree},check-target{target=iree}' | FileCheck %s
// RUN: hlo-opt %s --pipeline='expand{target=iree},legalize-shape-ops' | FileCheck %s --check-prefix=BACK

// BACK-NOT: {{tensor\.|util\.|flow\.}}

// CHECK-LABEL: @gather_of_dynamic_slices(
// CHECK: "stablehlo.gather"
func.func @gather_of_dynamic_slices(%x: tensor<?x4xf32>, %i: tensor<2x1xi32>) -> tensor<?x2xf32> {
  %n0 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x4xf32>) -> tensor<i32>
  %n = stablehlo.reshape %n0 : (tensor<i32>) -> tensor<1xi32>
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %sizes = stablehlo.concatenate %n, %one, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %0 = "stablehlo.dynamic_gather"(%x, %i, %sizes) <{dimension_numbers = #stablehlo.gather<
    offset_dims = [0], collapsed_slice_dims = [1], start_index_map = [1], index_vector_dim = 1>}> : (tensor<?x4xf32>, tensor<2x1xi32>, tensor<2xi32>) -> tensor<?x2xf32>
  return %0 : tensor<?x2xf32>
}

// CHECK-LABEL: @dynamic_conv(
// CHECK: stablehlo.dot_general
func.func @dynamic_conv(%x: tensor<1x?x2xf32>, %k: tensor<2x2x3xf32>) -> tensor<1x?x3xf32> {
  %n0 = stablehlo.get_dimension_size %x, dim = 1 : (tensor<1x?x2xf32>) -> tensor<i32>
  %n = stablehlo.reshape %n0 : (tensor<i32>) -> tensor<1xi32>
  %zero = stablehlo.constant dense<0> : tensor<1xi32>
  %edges = stablehlo.concatenate %n, %zero, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %padding = stablehlo.reshape %edges : (tensor<2xi32>) -> tensor<1x2xi32>
  %0 = "stablehlo.dynamic_conv"(%x, %k, %padding) <{batch_group_count = 1 : i64, feature_group_count = 1 : i64,
    dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>}> : (tensor<1x?x2xf32>, tensor<2x2x3xf32>, tensor<1x2xi32>) -> tensor<1x?x3xf32>
  return %0 : tensor<1x?x3xf32>
}

// CHECK-LABEL: @dynamic_pad(
// CHECK: "stablehlo.gather"
func.func @dynamic_pad(%x: tensor<?xf32>, %v: tensor<f32>) -> tensor<?xf32> {
  %n0 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %n = stablehlo.reshape %n0 : (tensor<i32>) -> tensor<1xi32>
  %cut = stablehlo.constant dense<-1> : tensor<1xi32>
  %0 = "stablehlo.dynamic_pad"(%x, %v, %n, %cut, %n) : (tensor<?xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @dynamic_reshape(
// CHECK: tensor.reshape
func.func @dynamic_reshape(%x: tensor<?x4xui8>) -> tensor<2x?x2xui8> {
  %n0 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x4xui8>) -> tensor<i32>
  %n = stablehlo.reshape %n0 : (tensor<i32>) -> tensor<1xi32>
  %two = stablehlo.constant dense<2> : tensor<1xi32>
  %shape = stablehlo.concatenate %two, %n, %two, dim = 0 : (tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xi32>
  %0 = stablehlo.dynamic_reshape %x, %shape : (tensor<?x4xui8>, tensor<3xi32>) -> tensor<2x?x2xui8>
  return %0 : tensor<2x?x2xui8>
}

// CHECK-LABEL: @dynamic_update(
// CHECK: tensor.insert_slice
func.func @dynamic_update(%x: tensor<?x4xf32>, %u: tensor<?x2xf32>, %i: tensor<i32>) -> tensor<?x4xf32> {
  %0 = stablehlo.dynamic_update_slice %x, %u, %i, %i : (tensor<?x4xf32>, tensor<?x2xf32>, tensor<i32>, tensor<i32>) -> tensor<?x4xf32>
  return %0 : tensor<?x4xf32>
}

// CHECK-LABEL: @dynamic_negative_pad(
// CHECK: stablehlo.real_dynamic_slice
func.func @dynamic_negative_pad(%x: tensor<?x4xf32>, %v: tensor<f32>) -> tensor<?x3xf32> {
  %0 = stablehlo.pad %x, %v, low = [1, -1], high = [-1, 0], interior = [1, 0] : (tensor<?x4xf32>, tensor<f32>) -> tensor<?x3xf32>
  return %0 : tensor<?x3xf32>
}

// CHECK-LABEL: @dynamic_resizing_bitcast(
// CHECK: stablehlo.shift_left
func.func @dynamic_resizing_bitcast(%x: tensor<?xi32>) -> tensor<?x2xi16> {
  %bytes = stablehlo.bitcast_convert %x : (tensor<?xi32>) -> tensor<?x4xui8>
  %flipped = stablehlo.not %bytes : tensor<?x4xui8>
  %words = stablehlo.bitcast_convert %flipped : (tensor<?x4xui8>) -> tensor<?xi32>
  %0 = stablehlo.bitcast_convert %words : (tensor<?xi32>) -> tensor<?x2xi16>
  return %0 : tensor<?x2xi16>
}

// CHECK-LABEL: @dynamic_rounding(
// CHECK: stablehlo.bitcast_convert
func.func @dynamic_rounding(%x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = stablehlo.reduce_precision %x, format = e4m3 : tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @dynamic_unbatched_dot(
// CHECK: stablehlo.reduce
func.func @dynamic_unbatched_dot(%x: tensor<?x4xf32>, %y: tensor<4x1xf32>) -> tensor<?x1xf32> {
  %0 = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : (tensor<?x4xf32>, tensor<4x1xf32>) -> tensor<?x1xf32>
  return %0 : tensor<?x1xf32>
}

// CHECK-LABEL: @dynamic_barrier(
// CHECK: flow.tensor.tie_shape
func.func @dynamic_barrier(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = stablehlo.negate %x : tensor<?xf32>
  %z = stablehlo.optimization_barrier %y : tensor<?xf32>
  %0 = stablehlo.add %z, %z : tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @sort_with_unused_result(
// CHECK: stablehlo.optimization_barrier
func.func @sort_with_unused_result(%x: tensor<?x?x2xi32>, %y: tensor<?x?x2xi32>) -> tensor<?x?x2xi32> {
  %keys, %0 = "stablehlo.sort"(%x, %y) <{dimension = 1 : i64, is_stable = true}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>):
    %less = stablehlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<?x?x2xi32>, tensor<?x?x2xi32>) -> (tensor<?x?x2xi32>, tensor<?x?x2xi32>)
  return %0 : tensor<?x?x2xi32>
}

// CHECK-LABEL: @dynamic_branch(
// CHECK: util.optimization_barrier
func.func @dynamic_branch(%x: tensor<?xi32>) -> tensor<?xi32> {
  %first = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %last = stablehlo.constant dense<3> : tensor<i32>
  %n, %0 = stablehlo.while(%i = %first, %a = %x) : tensor<i32>, tensor<?xi32>
  cond {
    %more = stablehlo.compare LT, %i, %last : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i32>
    %b = "stablehlo.case"(%i) ({
      %c = stablehlo.reverse %a, dims = [0] : tensor<?xi32>
      stablehlo.return %c : tensor<?xi32>
    }, {
      %c = stablehlo.add %a, %x : tensor<?xi32>
      stablehlo.return %c : tensor<?xi32>
    }) : (tensor<i32>) -> tensor<?xi32>
    %d = stablehlo.multiply %b, %b : tensor<?xi32>
    stablehlo.return %j, %d : tensor<i32>, tensor<?xi32>
  }
  return %0 : tensor<?xi32>
}

// CHECK-LABEL: @size_from_float(
// CHECK: stablehlo.optimization_barrier
func.func @size_from_float(%x: tensor<?xf32>) -> tensor<1xi32> {
  %n0 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %n = stablehlo.reshape %n0 : (tensor<i32>) -> tensor<1xi32>
  %real = stablehlo.convert %n : (tensor<1xi32>) -> tensor<1xf64>
  %step = stablehlo.constant dense<2.0> : tensor<1xf64>
  %steps = stablehlo.divide %real, %step : tensor<1xf64>
  %count = stablehlo.convert %steps : (tensor<1xf64>) -> tensor<1xi32>
  return %count : tensor<1xi32>
}

// CHECK-LABEL: @iota_before_a_loop(
// CHECK: hlo_opt.computed_once
func.func @iota_before_a_loop(%x: tensor<?xi32>, %go: tensor<i1>) -> tensor<?xi32> {
  %n0 = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xi32>) -> tensor<i32>
  %n = stablehlo.reshape %n0 : (tensor<i32>) -> tensor<1xi32>
  %iota = stablehlo.dynamic_iota %n, dim = 0 : (tensor<1xi32>) -> tensor<?xi32>
  %again, %y = stablehlo.while(%p = %go, %a = %x) : tensor<i1>, tensor<?xi32>
  cond {
    stablehlo.return %p : tensor<i1>
  } do {
    %stop = stablehlo.not %p : tensor<i1>
    %b = stablehlo.add %a, %iota : tensor<?xi32>
    stablehlo.return %stop, %b : tensor<i1>, tensor<?xi32>
  }
  %0 = stablehlo.multiply %y, %iota : tensor<?xi32>
  return %0 : tensor<?xi32>
}
