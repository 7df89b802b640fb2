import copy

import numpy as np
import pytest
import torch
from common import identity
from torch import nn
from torch.testing import assert_close
from torch_mlir import fx

import memrefc


@pytest.fixture(autouse=True)
def compiles(monkeypatch):
    """The options of each graph that the backend has compiled."""
    torch.manual_seed(0)
    torch.compiler.reset()
    seen = []
    monkeypatch.setattr(memrefc.torch, "compile", lambda it, **rest: seen.append(rest) or memrefc.compile(it, **rest))
    return seen


class Classifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(10, 8)
        self.encoder = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True)
        self.register_buffer("positions", torch.randn(16, 8), persistent=False)

    def forward(self, tokens):
        hidden = self.encoder(self.embedding(tokens) + self.positions[: tokens.shape[1]])
        return {"scores": hidden.mean(1).softmax(-1), "length": tokens.shape[1], "nothing": None}


@torch.no_grad()
def test_a_model_of_any_length(compiles):
    model = Classifier().eval()
    compiled = torch.compile(model, backend="memrefc")
    for length in [3, 5, 7, 5]:
        tokens = torch.randint(10, (2, length))
        assert_close(compiled(tokens), model(tokens))
    assert compiles == [{"fast_math": True}] * 3


PADDING = torch.tensor([[False, False, True], [False, False, False]])
FUTURE = torch.ones(3, 3, dtype=torch.bool).triu(1)


@pytest.mark.parametrize("masks", [(None, None), (FUTURE, None), (None, PADDING), (FUTURE, PADDING)])
@torch.no_grad()
def test_the_fused_layers_of_torch_nn(masks):
    layer = nn.TransformerEncoderLayer(8, 2, 16, activation="gelu", batch_first=True, norm_first=True).eval()
    for parameter in layer.parameters():
        parameter.normal_(std=0.5)

    def both(x):
        return layer(x, *masks), layer.self_attn(x, x, x, attn_mask=masks[0], key_padding_mask=masks[1])

    x = torch.randn(2, 3, 8)
    assert_close(torch.compile(both, backend="memrefc")(x), both(x))


@pytest.mark.parametrize("token", [10, -1, 2**40])
@torch.no_grad()
def test_a_wrong_token_raises(token):
    model = nn.Sequential(nn.Embedding(10, 4), nn.Linear(4, 2))
    compiled = torch.compile(model, backend="memrefc")
    with pytest.raises(memrefc.CheckError, match="index"):
        compiled(torch.tensor([1, token]))
    assert_close(compiled(torch.tensor([1, 9])), model(torch.tensor([1, 9])))


@pytest.mark.parametrize(
    ("function", "right", "wrong"),
    [
        (lambda x, at: x[:, at], [2, -3], [0, 3]),
        (lambda x, at: x[at, at], [1, -2], [0, -4]),
        (lambda x, at: x.index_select(1, at.int()), [2, 0], [0, -1]),
        (lambda x, at: x.take(at), [11, -1], [0, 12]),
    ],
)
def test_a_wrong_index_raises(function, right, wrong):
    compiled, x = torch.compile(function, backend="memrefc"), torch.arange(12.0).view(4, 3)
    assert_close(compiled(x, torch.tensor(right)), function(x, torch.tensor(right)))
    with pytest.raises(memrefc.CheckError, match="index"):
        compiled(x, torch.tensor(wrong))


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode, torch.enable_grad])
def test_new_weights_are_seen(mode, compiles):
    model = nn.Sequential(nn.Conv2d(2, 3, 3), nn.BatchNorm2d(3), nn.ReLU(), nn.Flatten(), nn.Linear(12, 2)).eval()
    compiled, x = torch.compile(model, backend="memrefc", options={"fast_math": False}), torch.randn(1, 2, 4, 4)
    for _ in range(2):
        with mode():
            assert_close(compiled(x), model(x))
        model.load_state_dict({name: value + 1 for name, value in model.state_dict().items()})
    assert compiles == [{"fast_math": False}]


def with_a_break(x):
    turned = x.t() * 2
    torch._dynamo.graph_break()
    return turned.t().view(-1) + 1


def attention(x):
    heads = x.view(2, 3, 2, 4).transpose(1, 2)
    return nn.functional.scaled_dot_product_attention(heads, heads, heads).transpose(1, 2).reshape(6, 8)


@pytest.mark.parametrize("dynamic", [False, True])
@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (lambda x, n, scale: (x[:n] * scale, n + 1), (torch.arange(6.0), 4, 0.5)),
        (lambda x: (x + 200, x > 99), (torch.tensor([100, 3], dtype=torch.uint8),)),
        (lambda x: x * 2, (torch.ones(2, 3, dtype=torch.bfloat16),)),
        (lambda x: (x.sum(), x + torch.tensor([1.0, 2.0])), (torch.ones(2),)),
        (lambda x, y: (x.add_(1), x[1:], y), (torch.ones(3), torch.ones(1))),
        (lambda x: x.mul_(2) is None, (torch.ones(3),)),
        (lambda x: x + 1, (torch.ones(0, 2),)),
        (lambda x: x.t().view(-1) + 1, (torch.arange(6.0).view(2, 3).t(),)),
        (attention, (torch.linspace(-1, 1, 48),)),
        (with_a_break, (torch.arange(6.0).view(2, 3),)),
    ],
)
def test_it_does_what_eager_mode_does(function, arguments, dynamic, compiles):
    ours, theirs = copy.deepcopy(arguments), copy.deepcopy(arguments)
    assert_close(torch.compile(function, backend="memrefc", dynamic=dynamic)(*ours), function(*theirs))
    assert_close(ours, theirs)
    assert compiles


def test_a_module_of_torch_mlir():
    model, x = nn.Linear(100, 50), torch.randn(3, 100)
    sizes = [{0: torch.export.Dim.AUTO}]
    module = memrefc.compile(fx.export_and_import(model, x, output_type="linalg-on-tensors", dynamic_shapes=sizes))
    assert_close(torch.from_numpy(module.main(x[:2])), model(x[:2]))


def test_tensors_are_arguments():
    x = torch.zeros(4, dtype=torch.bfloat16)
    identity("memref<3xbf16>")(x[1:])[0] = 5
    assert x.tolist() == [0, 5, 0, 0]
    assert identity("tensor<1xf8E4M3FN>")(torch.tensor([-3.0]).to(torch.float8_e4m3fn)).tolist() == [-3]


def test_tensors_with_more_than_values_are_only_read():
    weights, z = torch.ones(2, requires_grad=True), torch.tensor([1 + 2j])
    np.testing.assert_array_equal(identity("tensor<2xf32>")(weights), [1, 1])
    assert identity("tensor<1xcomplex<f32>>")(z.conj()).tolist() == [1 - 2j]
    assert identity("tensor<1xf32>")(z.conj().imag).tolist() == [-2]
    with pytest.raises(ValueError, match="read-only"):
        identity("memref<2xf32>")(weights)
