"""Trains a network to tell whether a point lies in the unit circle, and writes it to circle.mlir."""

from pathlib import Path

import torch
from torch import nn
from torch_mlir import fx

torch.manual_seed(0)
network = nn.Sequential(nn.Linear(2, 16), nn.ReLU(), nn.Linear(16, 1), nn.Sigmoid())
points = torch.rand(1024, 2) * 4 - 2
is_inside = (points.norm(dim=1, keepdim=True) < 1).float()
optimizer = torch.optim.Adam(network.parameters(), lr=0.02)
for _ in range(300):
    optimizer.zero_grad()
    nn.functional.binary_cross_entropy(network(points), is_inside).backward()
    optimizer.step()
network.eval()

# The number of points stays open.
module = fx.export_and_import(
    network, points, output_type="linalg-on-tensors", dynamic_shapes=[{0: torch.export.Dim.AUTO}]
)
Path("circle.mlir").write_text(str(module))

# What main.c should print.
samples = torch.tensor([[0.0, 0.0], [0.7, -0.7], [1.5, 0.5]])
for (x, y), chance in zip(samples, network(samples), strict=True):
    print(f"({x:g}, {y:g}) is inside with probability {chance.item():.3f}")
