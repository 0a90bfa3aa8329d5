// iree-compile repro.mlir --iree-hal-target-device=hip --iree-rocm-target=gfx942
func.func @main(%in: tensor<2xf32>) -> tensor<f32> {
  %identity0 = arith.constant 0xFF800000 : f32
  %empty0 = tensor.empty() : tensor<f32>
  %start0 = linalg.fill ins(%identity0 : f32) outs(%empty0 : tensor<f32>) -> tensor<f32>
  %r:1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]}
      ins(%in : tensor<2xf32>) outs(%start0 : tensor<f32>) {
  ^bb0(%x: f32, %best: f32):
    %next = arith.maximumf %x, %best : f32
    linalg.yield %next : f32
  } -> (tensor<f32>)
  return %r#0 : tensor<f32>
}
