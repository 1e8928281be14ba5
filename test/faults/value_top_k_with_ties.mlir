// top_k of long rows of integers must take the first of equal values on IREE.
// MUST: run-on iree
// INPUT 0: dense<[[7, 3, 7, 7]]> : tensor<1x4xi32>
// WANT 0: dense<[[7, 7]]> : tensor<1x2xi32>
// WANT 1: dense<[[0, 2]]> : tensor<1x2xi32>
func.func @main(%x: tensor<1x4xi32>) -> (tensor<1x2xi32>, tensor<1x2xi32>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %rows = stablehlo.pad %x, %zero, low = [0, 0], high = [0, 2044], interior = [0, 0] : (tensor<1x4xi32>, tensor<i32>) -> tensor<1x2048xi32>
  %top:2 = chlo.top_k(%rows, k = 2) : tensor<1x2048xi32> -> (tensor<1x2xi32>, tensor<1x2xi32>)
  return %top#0, %top#1 : tensor<1x2xi32>, tensor<1x2xi32>
}
