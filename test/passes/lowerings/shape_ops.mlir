// RUN: hlo-opt %s --legalize-shape-ops | FileCheck %s
// RUN: hlo-opt %s --pipeline='legalize-shape-ops{target=%S/Inputs/sizes.toml}' | FileCheck %s --check-prefix=KEPT

// CHECK-LABEL: @flatten
// CHECK-NOT: arith.
// CHECK: stablehlo.get_dimension_size
// CHECK: stablehlo.dynamic_reshape {{.*}}tensor<1xi64>
// KEPT: tensor.from_elements
func.func @flatten(%x: tensor<?x3xf32>) -> tensor<?xf32> {
  %zero = arith.constant 0 : index
  %three = arith.constant 3 : index
  %rows = tensor.dim %x, %zero : tensor<?x3xf32>
  %n = arith.muli %rows, %three : index
  %shape = tensor.from_elements %n : tensor<1xindex>
  %0 = stablehlo.dynamic_reshape %x, %shape : (tensor<?x3xf32>, tensor<1xindex>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @broadcast
// CHECK-NOT: shape.
// CHECK: stablehlo.add
func.func @broadcast(%x: tensor<?x3xf32>, %y: tensor<3xf32>) -> tensor<?x3xf32> {
  %a = shape.shape_of %x : tensor<?x3xf32> -> tensor<2xindex>
  %b = shape.shape_of %y : tensor<3xf32> -> tensor<1xindex>
  %fits = shape.cstr_broadcastable %a, %b : tensor<2xindex>, tensor<1xindex>
  %0 = shape.assuming %fits -> tensor<?x3xf32> {
    %shape = shape.broadcast %a, %b : tensor<2xindex>, tensor<1xindex> -> tensor<2xindex>
    %z = stablehlo.dynamic_broadcast_in_dim %y, %shape, dims = [1] : (tensor<3xf32>, tensor<2xindex>) -> tensor<?x3xf32>
    %sum = stablehlo.add %x, %z : tensor<?x3xf32>
    shape.assuming_yield %sum : tensor<?x3xf32>
  }
  return %0 : tensor<?x3xf32>
}

// CHECK-LABEL: @views
// CHECK: stablehlo.custom_call @shape_assertion
// CHECK-NOT: tensor.
// CHECK: return
func.func @views(%x: tensor<?x4xf32>) -> tensor<?xf32> {
  %zero = arith.constant 0 : index
  %rows = tensor.dim %x, %zero : tensor<?x4xf32>
  %is_some = arith.cmpi sgt, %rows, %zero : index
  cf.assert %is_some, "no rows"
  %1 = tensor.expand_shape %x [[0], [1, 2]] output_shape [%rows, 2, 2] : tensor<?x4xf32> into tensor<?x2x2xf32>
  %2 = tensor.extract_slice %1[0, 1, 0] [%rows, 1, 2] [1, 1, 1] : tensor<?x2x2xf32> to tensor<?x2xf32>
  %0 = tensor.collapse_shape %2 [[0, 1]] : tensor<?x2xf32> into tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @a_size_that_is_passed_in_stays
// CHECK: tensor.from_elements
func.func private @a_size_that_is_passed_in_stays(%n: index) -> tensor<?xi32> {
  %shape = tensor.from_elements %n : tensor<1xindex>
  %0 = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<1xindex>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// Only the product that wraps around needs unsigned arithmetic.
// CHECK-LABEL: @unsigned_remainders
// CHECK: stablehlo.remainder {{.*}} : tensor<i64>
// CHECK: stablehlo.remainder {{.*}} : tensor<ui64>
func.func @unsigned_remainders(%x: tensor<?xf32>) -> tensor<2xi64> {
  %zero = arith.constant 0 : index
  %large = arith.constant 6364136223846793005 : i64
  %thousand = arith.constant 1000 : i64
  %extent = tensor.dim %x, %zero : tensor<?xf32>
  %n = arith.index_cast %extent : index to i64
  %0 = arith.remui %n, %thousand : i64
  %hash = arith.muli %n, %large : i64
  %1 = arith.remui %hash, %thousand : i64
  %2 = tensor.from_elements %0, %1 : tensor<2xi64>
  return %2 : tensor<2xi64>
}
