"""Builds a PyTorch extension, and calls its kernel."""
from pathlib import Path

import torch
from torch.utils.cpp_extension import load

load("sample", [str(Path(__file__).with_suffix(".cu"))], extra_cuda_cflags=["-g", "-G"],
     is_python_module=False)
numbers = torch.arange(32, dtype=torch.float32).reshape(4, 8).cuda()
torch.ops.sample.scale(numbers, 3)
print("sum", int(numbers.cpu().sum()))
