"""An index that is too large for its embedding, which one of PyTorch's own kernels asserts."""
import torch


class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.words = torch.nn.Embedding(100, 64)

    def forward(self, tokens):
        return self.words(tokens)  # @embed


model = Model().cuda()
model(torch.arange(32, device="cuda"))
print(model(torch.arange(69, 101, device="cuda")).sum())  # @call
