import triton
import triton.language as tl


@triton.jit
def kernel(src, out):
    i0 = tl.arange(0, 1)[:, None, None]
    i1 = tl.arange(0, 4)[None, :, None]
    i2 = tl.arange(0, 8)[None, None, :]
    at = i0 * 15 + i1 * 5 + i2 * 1 + 0
    x0 = tl.load(src + at, (i1 < 3) & (i2 < 5)).to(tl.int32)
    x0 = tl.where((i1 < 3) & (i2 < 5), x0, tl.full([], 0, tl.int32))
    x0 = tl.sum(x0, 0)
    x0 = tl.sum(x0, 0)
    x0 = tl.sum(x0, 0)
    tl.store(out + 0, x0)


if __name__ == "__main__":
    import torch

    src = (torch.arange(15, device="cuda") % 7 + 1).to(torch.int32)
    out = torch.empty([1], dtype=torch.int32, device="cuda")
    kernel[(1,)](src, out, num_warps=1)
    print(out)
