import triton
import triton.language as tl


@triton.jit
def kernel(src, out):
    i0 = 1 - tl.arange(0, 2)[:]
    at = i0 * 1 + 0
    x0 = tl.load(src + at).to(tl.int32)
    x0 = tl.cumsum(x0, 0, reverse=True)
    tl.store(out + i0 * 1, x0)


if __name__ == "__main__":
    import torch

    src = (torch.arange(2, device="cuda") % 7 + 1).to(torch.int32)
    out = torch.empty([2], dtype=torch.int32, device="cuda")
    kernel[(1,)](src, out, num_warps=1)
    print(out)
