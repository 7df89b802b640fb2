"""The `network` and `example_tokens` of the manual's recipe for transformers, and PyTorch's answer."""

import numpy as np
import torch
from transformers import RobertaConfig, RobertaModel

torch.manual_seed(0)
config = RobertaConfig(vocab_size=50, hidden_size=16, intermediate_size=32, num_hidden_layers=1, num_attention_heads=2)
network = RobertaModel(config)
example_tokens = torch.randint(3, 50, (2, 6))

np.save("x.npy", example_tokens.numpy())
np.save("expected.npy", network.eval()(example_tokens).last_hidden_state.detach().numpy())
