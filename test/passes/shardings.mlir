// RUN: hlo-opt %s --split-input-file --pipeline='drop-shardings{target=iree}' --verify-diagnostics | FileCheck %s
// RUN: hlo-opt %s --split-input-file --pipeline='drop-shardings{target=xla}' | FileCheck %s --check-prefix=KEPT

// CHECK-LABEL: module @spread {
// CHECK-NEXT: @main(%arg0: tensor<4xf32> {jax.arg_info = "x"}) -> tensor<4xf32> {
// CHECK-NEXT: %0 = stablehlo.negate %arg0 : tensor<4xf32>
// CHECK-NEXT: return %0
// KEPT: sdy.sharding_constraint
// expected-warning @+1 {{shardings are dropped: target 'iree' runs on one device}}
module @spread attributes {mhlo.num_partitions = 2 : i32} {
  sdy.mesh @mesh = <["x"=2]>
  func.func @main(%x: tensor<4xf32> {jax.arg_info = "x", sdy.sharding = #sdy.sharding<@mesh, [{"x"}]>}) -> (tensor<4xf32> {sdy.sharding = #sdy.sharding<@mesh, [{}]>}) {
    %0 = stablehlo.negate %x {sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{"x"}]>]>} : tensor<4xf32>
    %1 = sdy.sharding_constraint %0 <@mesh, [{"x"}]> : tensor<4xf32>
    return %1 : tensor<4xf32>
  }
}

// -----

// One device gives nothing up, so there is no warning.
// CHECK-LABEL: module @one_device {
// CHECK-NEXT: func.func @main
// CHECK-NEXT: %0 = stablehlo.negate %arg0
// CHECK-NEXT: return %0
module @one_device attributes {mhlo.num_partitions = 1 : i32} {
  sdy.mesh @mesh = <["x"=1]>
  func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
    %0 = sdy.manual_computation(%x) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[<@mesh, [{}]>] manual_axes={"x"} (%y: tensor<4xf32>) {
      %1 = stablehlo.negate %y : tensor<4xf32>
      %2 = "stablehlo.all_gather"(%1) {all_gather_dim = 0 : i64, replica_groups = dense<0> : tensor<1x1xi64>} : (tensor<4xf32>) -> tensor<4xf32>
      sdy.return %2 : tensor<4xf32>
    } : (tensor<4xf32>) -> tensor<4xf32>
    return %0 : tensor<4xf32>
  }
}

// -----

// CHECK-LABEL: module @each_device_has_a_share
// CHECK: sdy.mesh
// CHECK: sdy.manual_computation
module @each_device_has_a_share attributes {mhlo.num_partitions = 2 : i32} {
  sdy.mesh @mesh = <["x"=2]>
  func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
    %0 = sdy.manual_computation(%x) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[<@mesh, [{"x"}]>] manual_axes={"x"} (%y: tensor<2xf32>) {
      %1 = stablehlo.reverse %y, dims = [0] : tensor<2xf32>
      sdy.return %1 : tensor<2xf32>
    } : (tensor<4xf32>) -> tensor<4xf32>
    return %0 : tensor<4xf32>
  }
}
