"""Trains a small model, in the type that the argument names, until a logarithm makes a NaN."""
import sys

import torch

kind = getattr(torch, sys.argv[1])
torch.manual_seed(1)
model = torch.nn.Sequential(torch.nn.Embedding(100, 64), torch.nn.Linear(64, 64), torch.nn.GELU(),
                            torch.nn.LayerNorm(64), torch.nn.Linear(64, 8)).to("cuda", kind)
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
tokens = torch.arange(256, device="cuda") % 100
labels = torch.where(tokens % 7 == 0, -100, tokens % 8)
margin = torch.full((4096,), 8, device="cuda", dtype=kind)

for step in range(4):
    margin[1234] -= 3
    loss = torch.nn.functional.cross_entropy(model(tokens), labels) + margin.log().mean()  # @log
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(step, loss.item())
