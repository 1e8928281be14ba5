// IREE cannot run this op without other devices.
// MUST: refuse
// WANT 0: dense<0> : tensor<ui32>
module attributes {mhlo.num_partitions = 2 : i32, mhlo.num_replicas = 1 : i32} {
func.func @main() -> tensor<ui32> {
  %0 = stablehlo.partition_id : tensor<ui32>
  return %0 : tensor<ui32>
}
}
