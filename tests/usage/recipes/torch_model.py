"""The `network` and `example_input` of the manual's recipe for PyTorch, and PyTorch's answer."""

import numpy as np
import torch
from torch import nn

torch.manual_seed(0)
network = nn.Sequential(nn.Conv2d(1, 2, 3), nn.BatchNorm2d(2), nn.ReLU(), nn.Flatten(), nn.Linear(8, 3))
example_input = torch.rand(2, 1, 4, 4)

np.save("x.npy", example_input.numpy())
np.save("expected.npy", network.eval()(example_input).detach().numpy())
