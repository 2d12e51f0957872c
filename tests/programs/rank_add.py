"""A rank of torchrun's: a Triton kernel, and then a sum over all ranks."""
import torch
import torch.distributed as job
import triton
import triton.language as tl


@triton.jit
def add_one(data, SIZE: tl.constexpr):
    offsets = tl.arange(0, SIZE)
    tl.store(data + offsets, tl.load(data + offsets) + 1)  # @add


job.init_process_group("gloo")
numbers = torch.full((128,), float(job.get_rank())).cuda()
add_one[(1,)](numbers, SIZE=128)
total = numbers.cpu().sum()
job.all_reduce(total)
print(f"rank {job.get_rank()}: total {int(total)}")
