// In each function a sound rule fires first, and then the wrong one of that name, on %r.

func.func @swapped_operands(%in: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %n = stablehlo.negate %in : tensor<4xf32>
  %x = stablehlo.negate %n : tensor<4xf32>
  %a = stablehlo.subtract %x, %y : tensor<4xf32>
  %r = stablehlo.negate %a : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @composed_backwards(%in: tensor<2x2x2xf32>) -> tensor<2x2x2xf32> {
  %n = stablehlo.negate %in : tensor<2x2x2xf32>
  %x = stablehlo.negate %n : tensor<2x2x2xf32>
  %a = stablehlo.transpose %x, dims = [1, 0, 2] : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  %r = stablehlo.transpose %a, dims = [0, 2, 1] : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  return %r : tensor<2x2x2xf32>
}

// -----

func.func @inverse_forgotten(%in: tensor<2x2x2xf32>) -> tensor<2x2x2xf32> {
  %n = stablehlo.negate %in : tensor<2x2x2xf32>
  %x = stablehlo.negate %n : tensor<2x2x2xf32>
  %r = stablehlo.broadcast_in_dim %x, dims = [1, 2, 0] : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  return %r : tensor<2x2x2xf32>
}

// -----

func.func @plus_zero(%in: tensor<4xf32>) -> tensor<4xf32> {
  %n = stablehlo.negate %in : tensor<4xf32>
  %x = stablehlo.negate %n : tensor<4xf32>
  %c = stablehlo.constant dense<0.0> : tensor<4xf32>
  %r = stablehlo.add %x, %c : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @product_with_zero(%in: tensor<4xf32>) -> tensor<4xf32> {
  %n = stablehlo.negate %in : tensor<4xf32>
  %x = stablehlo.negate %n : tensor<4xf32>
  %c = stablehlo.constant dense<0.0> : tensor<4xf32>
  %r = stablehlo.multiply %x, %c : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @own_difference(%in: tensor<4xf32>) -> tensor<4xf32> {
  %n = stablehlo.negate %in : tensor<4xf32>
  %x = stablehlo.negate %n : tensor<4xf32>
  %r = stablehlo.subtract %x, %x : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @zero_minus(%in: tensor<4xf32>) -> tensor<4xf32> {
  %n = stablehlo.negate %in : tensor<4xf32>
  %x = stablehlo.negate %n : tensor<4xf32>
  %c = stablehlo.constant dense<0.0> : tensor<4xf32>
  %r = stablehlo.subtract %c, %x : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @dropped_rounding(%in: tensor<4xf32>) -> tensor<4xf32> {
  %n = stablehlo.negate %in : tensor<4xf32>
  %x = stablehlo.negate %n : tensor<4xf32>
  %a = stablehlo.convert %x : (tensor<4xf32>) -> tensor<4xbf16>
  %r = stablehlo.convert %a : (tensor<4xbf16>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @double_rounding(%in: tensor<4xf32>) -> tensor<4xbf16> {
  %n = stablehlo.negate %in : tensor<4xf32>
  %x = stablehlo.negate %n : tensor<4xf32>
  %r = stablehlo.convert %x : (tensor<4xf32>) -> tensor<4xbf16>
  return %r : tensor<4xbf16>
}

// -----

func.func @zero_as_lowest(%in: tensor<3x3xf32>) -> tensor<3xf32> {
  %n = stablehlo.negate %in : tensor<3x3xf32>
  %x = stablehlo.negate %n : tensor<3x3xf32>
  %c = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %r = stablehlo.reduce(%x init: %c) applies stablehlo.maximum across dimensions = [1] : (tensor<3x3xf32>, tensor<f32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @init_ignored(%in: tensor<4x1xf32>) -> tensor<4xf32> {
  %n = stablehlo.negate %in : tensor<4x1xf32>
  %x = stablehlo.negate %n : tensor<4x1xf32>
  %c = stablehlo.constant dense<-1.5> : tensor<f32>
  %r = stablehlo.reduce(%x init: %c) applies stablehlo.maximum across dimensions = [1] : (tensor<4x1xf32>, tensor<f32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @other_axis(%in: tensor<3x3xf32>) -> tensor<3xf32> {
  %n = stablehlo.negate %in : tensor<3x3xf32>
  %x = stablehlo.negate %n : tensor<3x3xf32>
  %c = stablehlo.constant dense<0.0> : tensor<f32>
  %r = stablehlo.reduce(%x init: %c) applies stablehlo.add across dimensions = [0] : (tensor<3x3xf32>, tensor<f32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @reciprocal(%in: tensor<4xf32>) -> tensor<4xf32> {
  %n = stablehlo.negate %in : tensor<4xf32>
  %x = stablehlo.negate %n : tensor<4xf32>
  %c = stablehlo.constant dense<41.0> : tensor<4xf32>
  %r = stablehlo.divide %x, %c : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @regrouped(%in: tensor<4xf32>) -> tensor<4xf32> {
  %n = stablehlo.negate %in : tensor<4xf32>
  %x = stablehlo.negate %n : tensor<4xf32>
  %c = stablehlo.constant dense<0.1> : tensor<4xf32>
  %d = stablehlo.constant dense<0.7> : tensor<4xf32>
  %a = stablehlo.add %x, %c : tensor<4xf32>
  %r = stablehlo.add %a, %d : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @negated_comparison(%in: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xi1> {
  %n = stablehlo.negate %in : tensor<4xf32>
  %x = stablehlo.negate %n : tensor<4xf32>
  %a = stablehlo.compare LT, %x, %y : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %r = stablehlo.not %a : tensor<4xi1>
  return %r : tensor<4xi1>
}

// -----

func.func @equals_itself(%in: tensor<4xf32>) -> tensor<4xi1> {
  %n = stablehlo.negate %in : tensor<4xf32>
  %x = stablehlo.negate %n : tensor<4xf32>
  %r = stablehlo.compare EQ, %x, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  return %r : tensor<4xi1>
}

// -----

func.func @select_as_maximum(%in: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %n = stablehlo.negate %in : tensor<4xf32>
  %x = stablehlo.negate %n : tensor<4xf32>
  %a = stablehlo.compare GT, %x, %y : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %r = stablehlo.select %a, %x, %y : tensor<4xi1>, tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @never_negative(%in: tensor<4xi32>) -> tensor<4xi1> {
  %n = stablehlo.negate %in : tensor<4xi32>
  %x = stablehlo.negate %n : tensor<4xi32>
  %c = stablehlo.constant dense<0> : tensor<4xi32>
  %a = stablehlo.abs %x : tensor<4xi32>
  %r = stablehlo.compare GE, %a, %c : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi1>
  return %r : tensor<4xi1>
}

// -----

func.func @divide_by_shifting(%in: tensor<4xi32>) -> tensor<4xi32> {
  %n = stablehlo.negate %in : tensor<4xi32>
  %x = stablehlo.negate %n : tensor<4xi32>
  %c = stablehlo.constant dense<4> : tensor<4xi32>
  %r = stablehlo.divide %x, %c : tensor<4xi32>
  return %r : tensor<4xi32>
}

// -----

func.func @root_of_square(%in: tensor<4xf32>) -> tensor<4xf32> {
  %n = stablehlo.negate %in : tensor<4xf32>
  %x = stablehlo.negate %n : tensor<4xf32>
  %a = stablehlo.multiply %x, %x : tensor<4xf32>
  %r = stablehlo.sqrt %a : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @other_ties(%in: tensor<4xf32>) -> tensor<4xf32> {
  %n = stablehlo.negate %in : tensor<4xf32>
  %x = stablehlo.negate %n : tensor<4xf32>
  %r = stablehlo.round_nearest_afz %x : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @slice_not_mirrored(%in: tensor<4xf32>) -> tensor<3xf32> {
  %n = stablehlo.negate %in : tensor<4xf32>
  %x = stablehlo.negate %n : tensor<4xf32>
  %a = stablehlo.reverse %x, dims = [0] : tensor<4xf32>
  %r = stablehlo.slice %a [0:3] : (tensor<4xf32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
}

// -----

func.func @transpose_dropped(%in: tensor<3x3xf32>, %y: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %n = stablehlo.negate %in : tensor<3x3xf32>
  %x = stablehlo.negate %n : tensor<3x3xf32>
  %a = stablehlo.transpose %x, dims = [1, 0] : (tensor<3x3xf32>) -> tensor<3x3xf32>
  %r = stablehlo.dot_general %a, %y, contracting_dims = [1] x [0] : (tensor<3x3xf32>, tensor<3x3xf32>) -> tensor<3x3xf32>
  return %r : tensor<3x3xf32>
}

// -----

func.func @sum_of_exponents(%in: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %n = stablehlo.negate %in : tensor<4xf32>
  %x = stablehlo.negate %n : tensor<4xf32>
  %a = stablehlo.exponential %x : tensor<4xf32>
  %b = stablehlo.exponential %y : tensor<4xf32>
  %r = stablehlo.multiply %a, %b : tensor<4xf32>
  return %r : tensor<4xf32>
}
