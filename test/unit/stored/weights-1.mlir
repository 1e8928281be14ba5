module @jit__lambda attributes {jax.uses_shape_polymorphism = false, mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<2x32xf32>, %arg1: tensor<32x16xf32> {hlo_opt.name = "f32_32x16_f3fc6243bd184ca9"}, %arg2: tensor<32x16xf32> {hlo_opt.name = "f32_32x16_0c1571ea617f0043"}) -> (tensor<2x16xf32> {jax.result_info = "result"}) {
    %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0] : (tensor<2x32xf32>, tensor<32x16xf32>) -> tensor<2x16xf32>
    %1 = stablehlo.dot_general %arg0, %arg2, contracting_dims = [1] x [0] : (tensor<2x32xf32>, tensor<32x16xf32>) -> tensor<2x16xf32>
    %2 = stablehlo.subtract %0, %1 : tensor<2x16xf32>
    return %2 : tensor<2x16xf32>
  }
}
