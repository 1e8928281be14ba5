// RUN: hlo-opt %s -o %t.mlirbc
// RUN: hlo-opt --emit-bytecode < %t.mlirbc | hlo-opt | FileCheck %s

// CHECK: stablehlo.constant dense_resource<weights> : tensor<2xf32> loc(
// CHECK: loc("model.py":7:3)
// CHECK: weights: "0x040000000000803F00000040"
func.func @main() -> tensor<2xf32> {
  %0 = stablehlo.constant dense_resource<weights> : tensor<2xf32> loc("model.py":7:3)
  return %0 : tensor<2xf32>
}

{-# dialect_resources: {builtin: {weights: "0x040000000000803F00000040"}} #-}
