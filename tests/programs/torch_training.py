"""Trains a transformer for each line of input, and prints the milliseconds of its best step.

The arguments are the model's width and the batch size."""
import sys
import time

import torch

width, batch = map(int, sys.argv[1:])
layer = torch.nn.TransformerEncoderLayer(width, 8, 4 * width, batch_first=True, device="cuda")
model = torch.nn.TransformerEncoder(layer, 6)
optimizer = torch.optim.AdamW(model.parameters())
data = torch.randn(batch, 256, width, device="cuda")


def step():
    start = time.perf_counter()
    optimizer.zero_grad()
    with torch.autocast("cuda", torch.bfloat16):
        loss = model(data).square().mean()
    loss.backward()
    optimizer.step()
    loss.item()
    return 1000 * (time.perf_counter() - start)


for _ in sys.stdin:
    print(min(step() for _ in range(10)), flush=True)
