"""A Triton kernel that reads far outside its tensor, in a function that it calls."""
import torch
import triton
import triton.language as tl


@triton.jit
def fetch(data, offsets):
    return tl.load(data + offsets)  # @load


@triton.jit
def gather(data, out, step, SIZE: tl.constexpr):
    lanes = tl.arange(0, SIZE)
    values = fetch(data, (lanes == 4) * step)  # @fetch
    tl.store(out + lanes, values)


numbers = torch.empty(128, device="cuda")  # @allocate
gather[(1,)](numbers, torch.empty_like(numbers), 1 << 36, SIZE=128)  # @launch
torch.cuda.synchronize()
