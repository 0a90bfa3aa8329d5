import triton
import triton.language as tl


@triton.jit
def combine(a0, b0):
    tl.device_assert((a0 | b0).to(tl.int32) >= 0, "negative operand")
    return (a0 + b0).to(a0.dtype)


@triton.jit
def kernel(src, out):
    i0 = tl.arange(0, 32)[:]
    at = i0 * 1 + 0
    x0 = tl.load(src + at).to(tl.int32)
    x0 = tl.reduce(x0, 0, combine)
    tl.store(out + 0, x0)


if __name__ == "__main__":
    import torch

    src = (torch.arange(32, device="cuda") % 7 + 1).to(torch.int32)
    out = torch.empty([1], dtype=torch.int32, device="cuda")
    kernel[(1,)](src, out, num_warps=1, debug=True)
    print(out)
