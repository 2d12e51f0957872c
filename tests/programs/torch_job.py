"""For torchrun. With "hang", rank 1 waits for a kernel that takes far too long, and the others for
rank 1. With "crash" it looks up an index that is out of range. NCCL refuses ranks that share a GPU,
so they talk through Gloo."""
import sys

import torch
import torch.distributed as dist


def step(number, weights):
    if number == 3 and dist.get_rank() == 1 and sys.argv[1] == "hang":
        torch.cuda._sleep(60 * 10**9)
    if number == 3 and dist.get_rank() == 1 and sys.argv[1] == "crash":
        weights = weights[torch.tensor([1000], device="cuda")]
    loss = weights.sum().cpu()  # @loss
    dist.all_reduce(loss)  # @reduce


dist.init_process_group("gloo")
for number in range(5):
    step(number, torch.ones(100, device="cuda"))  # @step
dist.destroy_process_group()
