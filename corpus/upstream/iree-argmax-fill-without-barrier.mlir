// iree-compile repro.mlir --iree-hal-target-device=hip --iree-rocm-target=gfx942
func.func @main(%in: tensor<2x6xf32>) -> tensor<2xi32> {
  %identity0 = arith.constant 0xFF800000 : f32
  %empty0 = tensor.empty() : tensor<2xf32>
  %start0 = linalg.fill ins(%identity0 : f32) outs(%empty0 : tensor<2xf32>) -> tensor<2xf32>
  %identity1 = arith.constant 0 : i32
  %empty1 = tensor.empty() : tensor<2xi32>
  %start1 = linalg.fill ins(%identity1 : i32) outs(%empty1 : tensor<2xi32>) -> tensor<2xi32>
  %r:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]}
      ins(%in : tensor<2x6xf32>) outs(%start0, %start1 : tensor<2xf32>, tensor<2xi32>) {
  ^bb0(%x: f32, %best: f32, %at: i32):
    %next = arith.maximumf %x, %best : f32
    %index = linalg.index 1 : index
    %here = arith.index_cast %index : index to i32
    %better = arith.cmpf ogt, %x, %best : f32
    %where = arith.select %better, %here, %at : i32
    linalg.yield %next, %where : f32, i32
  } -> (tensor<2xf32>, tensor<2xi32>)
  return %r#1 : tensor<2xi32>
}
