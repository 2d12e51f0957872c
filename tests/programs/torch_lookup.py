"""An index that is out of range for an embedding. Records refer to this file by line."""
import torch


class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.words = torch.nn.Embedding(100, 64, device="cuda")  # @table

    def forward(self, tokens):
        return self.words(tokens)  # @lookup


model = Model()
model(torch.tensor([1, 2, 3] * 8, device="cuda"))  # @good
torch.cuda.synchronize()
model(torch.tensor([1, 2, 100] * 8, device="cuda"))  # @bad
torch.cuda.synchronize()
