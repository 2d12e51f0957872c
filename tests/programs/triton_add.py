"""A Triton kernel, compiled while the script runs."""
import torch
import triton
import triton.language as tl


@triton.jit
def add_one(data, SIZE: tl.constexpr):
    offsets = tl.program_id(0) * SIZE + tl.arange(0, SIZE)
    values = tl.load(data + offsets)  # @load
    tl.store(data + offsets, values + 1)


numbers = torch.arange(256, dtype=torch.float32).cuda()
add_one[(2,)](numbers, SIZE=128)
print("sum", int(numbers.cpu().sum()))
