// iree-compile repro.mlir --iree-hal-target-device=hip --iree-rocm-target=gfx942
func.func @main(%in: tensor<64xi8>) -> tensor<i8> {
  %identity0 = arith.constant 0 : i8
  %empty0 = tensor.empty() : tensor<i8>
  %start0 = linalg.fill ins(%identity0 : i8) outs(%empty0 : tensor<i8>) -> tensor<i8>
  %r:1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]}
      ins(%in : tensor<64xi8>) outs(%start0 : tensor<i8>) {
  ^bb0(%x: i8, %best: i8):
    %next = arith.addi %x, %best : i8
    linalg.yield %next : i8
  } -> (tensor<i8>)
  return %r#0 : tensor<i8>
}
