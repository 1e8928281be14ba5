// RUN: hlo-opt %s --split-input-file --verify-diagnostics --pipeline='check-target{target="%S/Inputs/strict.toml"}'

func.func @later_entries_win(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = stablehlo.cholesky %x : tensor<2x2xf32>
  %1 = stablehlo.custom_call @vendor.gelu(%0) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}

// -----

func.func @all_at_once(%x: tensor<2xf32>) -> tensor<2xf64> {
  // expected-error @+1 {{does not take stablehlo.tanh (3 places); if precompile leaves it}}
  %0 = stablehlo.tanh %x : tensor<2xf32>
  // expected-note @+1 {{also here}}
  %1 = stablehlo.tanh %0 : tensor<2xf32> %2 = stablehlo.tanh %1 : tensor<2xf32>
  // expected-error @+1 {{does not take custom call @one, custom call @two (2 places); add a lowering}}
  %3 = stablehlo.custom_call @one(%2) : (tensor<2xf32>) -> tensor<2xf32>
  // expected-note @+1 {{also here}}
  %4 = stablehlo.custom_call @two(%3) : (tensor<2xf32>) -> tensor<2xf32>
  // expected-error @+1 {{does not take element type f64; export the model with another type}}
  %5 = stablehlo.convert %4 : (tensor<2xf32>) -> tensor<2xf64>
  return %5 : tensor<2xf64>
}

// -----

func.func @dynamic(%x: tensor<?xf32>, %shape: tensor<2xi32>) -> tensor<?x?xf32> {
  // expected-error @+1 {{does not take stablehlo.dynamic_reshape; give the sizes to precompile with --input-shape}}
  %0 = stablehlo.dynamic_reshape %x, %shape : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// -----

// The mesh is not reported: dropping it would not help.
sdy.mesh @mesh = <["x"=2]>
func.func @several_devices(%x: tensor<2xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{does not take stablehlo.all_gather; this work is shared among several devices}}
  %0 = "stablehlo.all_gather"(%x) {all_gather_dim = 0 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<2xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// expected-error @+1 {{does not take sdy.mesh; run precompile, which drops shardings}}
sdy.mesh @mesh = <["x"=2]>

// -----

func.func @tuple_result(%x: tuple<tensor<f32>>) -> tuple<tensor<f32>> {
  // expected-error @+1 {{a function that returns a tuple (form 'tuple-result'); precompile keeps public signatures}}
  return %x : tuple<tensor<f32>>
}
