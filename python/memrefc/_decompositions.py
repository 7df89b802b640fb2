"""Rewrites a graph of PyTorch in the ops that torch-mlir knows."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.fx.experimental.proxy_tensor import make_fx
from torch.nn import functional
from torch_mlir.extras.fx_decomp_util import get_decomposition_table

aten = torch.ops.aten

# The `mask_type` of a mask that has a row of keys for each sequence. The others broadcast as they are.
KEY_PADDING = 1


def decompose(graph: torch.fx.GraphModule, inputs: Sequence[Tensor]) -> torch.fx.GraphModule:
    """`graph` has no side effects, and is changed too."""
    # The parts of an op may give other strides than the whole, which a view then cannot take.
    for node in graph.graph.nodes:
        if node.target in (aten.view.default, aten._unsafe_view.default):
            node.target = aten.reshape.default
    graph.recompile()
    # torch-mlir lacks the fused ops that `torch.nn` picks for inference.
    table = {
        **get_decomposition_table(),
        aten._native_multi_head_attention.default: attention,
        aten._transformer_encoder_layer_fwd.default: encoder_layer,
    }
    simple = make_fx(graph, table, tracing_mode="fake", _allow_non_fake_inputs=True)(*inputs)
    checked = make_fx(
        lambda *args: CheckedIndices(simple).run(*args), tracing_mode="fake", _allow_non_fake_inputs=True
    )(*inputs)
    checked.graph.eliminate_dead_code()
    return checked


class CheckedIndices(torch.fx.Interpreter):
    """torch-mlir checks the indices of `gather`, but would read out of bounds in `x[indices]` and `index_select`."""

    def call_function(self, target: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if target == aten.index_select.default and args[0].dim() > 0:
            x, dimension, indices = args
            args = (x, dimension, _checked(indices, x.shape[dimension]))
        elif target == aten.index.Tensor:
            x, lists = args
            pairs = zip(lists, x.shape, strict=False)
            args = (x, [it if it is None else _checked(it.where(it >= 0, it + size), size) for it, size in pairs])
        return super().call_function(target, args, kwargs)


def _checked(indices: Tensor, size: int) -> Tensor:
    return torch.arange(size).gather(0, indices.long().reshape(-1)).reshape(indices.shape)


def attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    width: int,
    heads: int,
    in_weight: Tensor,
    in_bias: Tensor,
    out_weight: Tensor,
    out_bias: Tensor,
    mask: Tensor | None = None,
    need_weights: bool = True,
    average_attn_weights: bool = True,
    mask_type: int | None = None,
) -> tuple[Tensor, Tensor]:
    projections = zip((query, key, value), in_weight.chunk(3), in_bias.chunk(3), strict=True)
    query, key, value = (
        functional.linear(x, weight, bias).view(*x.shape[:2], heads, width // heads).transpose(1, 2)
        for x, weight, bias in projections
    )
    scores = query @ key.transpose(2, 3) * (width // heads) ** -0.5
    if mask is not None:
        hidden = mask[:, None, None] if mask_type == KEY_PADDING else mask
        scores = scores.masked_fill(hidden != 0, -torch.inf)
    weights = scores.softmax(-1)
    result = functional.linear((weights @ value).transpose(1, 2).flatten(2), out_weight, out_bias)
    return result, weights.mean(1) if average_attn_weights else weights


def encoder_layer(
    x: Tensor,
    width: int,
    heads: int,
    in_weight: Tensor,
    in_bias: Tensor,
    out_weight: Tensor,
    out_bias: Tensor,
    use_gelu: bool,
    norm_first: bool,
    epsilon: float,
    first_scale: Tensor,
    first_shift: Tensor,
    second_scale: Tensor,
    second_shift: Tensor,
    up_weight: Tensor,
    up_bias: Tensor,
    down_weight: Tensor,
    down_bias: Tensor,
    mask: Tensor | None = None,
    mask_type: int | None = None,
) -> Tensor:
    def attend(x: Tensor) -> Tensor:
        return attention(x, x, x, width, heads, in_weight, in_bias, out_weight, out_bias, mask, mask_type=mask_type)[0]

    def feed_forward(x: Tensor) -> Tensor:
        hidden = functional.linear(x, up_weight, up_bias)
        return functional.linear(functional.gelu(hidden) if use_gelu else hidden.relu(), down_weight, down_bias)

    for block, scale, shift in [(attend, first_scale, first_shift), (feed_forward, second_scale, second_shift)]:
        if norm_first:
            x = x + block(functional.layer_norm(x, [width], scale, shift, epsilon))
        else:
            x = functional.layer_norm(x + block(x), [width], scale, shift, epsilon)
    return x
