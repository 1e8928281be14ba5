// IREE cannot run this op without other devices.
// WANT 0: dense<0> : tensor<ui32>
func.func @main() -> tensor<ui32> {
  %0 = "stablehlo.replica_id"() : () -> tensor<ui32>
  return %0 : tensor<ui32>
}
