// Each function has one place where the rule of its name is right, and one, %r, where only its
// wrong version fires or is wrong.
func.func @drop_relu(%x: tensor<64x512xf32>) -> (tensor<64x512xf32>, tensor<64x512xf32>) {
  %zero = stablehlo.constant dense<0.0> : tensor<64x512xf32>
  %0 = stablehlo.exponential %x : tensor<64x512xf32>
  %1 = stablehlo.negate %0 : tensor<64x512xf32>
  %2 = stablehlo.negate %1 : tensor<64x512xf32>
  %3 = stablehlo.negate %2 : tensor<64x512xf32>
  %4 = stablehlo.negate %3 : tensor<64x512xf32>
  %5 = stablehlo.maximum %4, %zero : tensor<64x512xf32>
  %r = stablehlo.maximum %3, %zero : tensor<64x512xf32>
  return %5, %r : tensor<64x512xf32>, tensor<64x512xf32>
}
// -----
func.func @drop_bound_of_counter(%x: tensor<i32>) -> tensor<i32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %c18 = stablehlo.constant dense<18> : tensor<i32>
  %c19 = stablehlo.constant dense<19> : tensor<i32>
  %c20 = stablehlo.constant dense<20> : tensor<i32>
  %0:2 = stablehlo.while(%i = %zero, %sum = %x) : tensor<i32>, tensor<i32>
  cond {
    %p = stablehlo.compare LT, %i, %c20 : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  } do {
    %1 = stablehlo.minimum %i, %c19 : tensor<i32>
    %r = stablehlo.minimum %i, %c18 : tensor<i32>
    %2 = stablehlo.add %sum, %1 : tensor<i32>
    %3 = stablehlo.add %2, %r : tensor<i32>
    %4 = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %4, %3 : tensor<i32>, tensor<i32>
  }
  return %0#1 : tensor<i32>
}
// -----
func.func @drop_remainder_of_iota() -> (tensor<300x900xi32>, tensor<300x900xi32>) {
  %i = stablehlo.iota dim = 0 : tensor<300x900xi32>
  %c300 = stablehlo.constant dense<300> : tensor<300x900xi32>
  %c299 = stablehlo.constant dense<299> : tensor<300x900xi32>
  %0 = stablehlo.remainder %i, %c300 : tensor<300x900xi32>
  %r = stablehlo.remainder %i, %c299 : tensor<300x900xi32>
  return %0, %r : tensor<300x900xi32>, tensor<300x900xi32>
}
// -----
func.func @count_ones() -> tensor<8xi32> {
  %ones = stablehlo.constant dense<1> : tensor<8x200xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %r = stablehlo.reduce(%ones init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<8x200xi32>, tensor<i32>) -> tensor<8xi32>
  return %r : tensor<8xi32>
}
// -----
func.func @compose(%x: tensor<4096x4096x4096xbf16>) -> tensor<4096x4096x4096xbf16> {
  %0 = stablehlo.transpose %x, dims = [1, 0, 2] : (tensor<4096x4096x4096xbf16>) -> tensor<4096x4096x4096xbf16>
  %r = stablehlo.transpose %0, dims = [0, 2, 1] : (tensor<4096x4096x4096xbf16>) -> tensor<4096x4096x4096xbf16>
  return %r : tensor<4096x4096x4096xbf16>
}
// -----
func.func @peel_trip(%x: tensor<512x512xf32>) -> tensor<512x512xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %limit = stablehlo.constant dense<12> : tensor<i32>
  %r, %y = stablehlo.while(%i = %zero, %a = %x) : tensor<i32>, tensor<512x512xf32>
  cond {
    %p = stablehlo.compare LT, %i, %limit : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %p : tensor<i1>
  } do {
    %1 = stablehlo.add %i, %one : tensor<i32>
    %2 = stablehlo.add %a, %x : tensor<512x512xf32>
    stablehlo.return %1, %2 : tensor<i32>, tensor<512x512xf32>
  }
  return %y : tensor<512x512xf32>
}
// -----
func.func @add_negation_instead(%x: tensor<?x4xf32>, %y: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %r = stablehlo.subtract %x, %y : tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}
// -----
func.func @plan_abs(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.exponential %x : tensor<4xf32>
  %1 = stablehlo.abs %0 : tensor<4xf32>
  %2 = stablehlo.sine %x : tensor<4xf32>
  %r = stablehlo.abs %2 : tensor<4xf32>
  return %1, %r : tensor<4xf32>, tensor<4xf32>
}
// -----
func.func @arguments_in_order(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = stablehlo.multiply %y, %x : tensor<4xf32>
  %1 = stablehlo.divide %y, %x : tensor<4xf32>
  return %0, %1 : tensor<4xf32>, tensor<4xf32>
}
