"""The backend of `torch.compile(model, backend="memrefc")`, which goes through torch-mlir."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import torch
from functorch.compile import make_boxed_func
from numpy.typing import NDArray
from torch._dynamo.backends.common import aot_autograd
from torch.fx.experimental.proxy_tensor import make_fx
from torch_mlir import fx

from . import _decompositions
from ._module import Options, compile

__all__ = ["backend"]


def backend(
    graph: torch.fx.GraphModule, example_inputs: Sequence[object], *, options: Options | None = None
) -> Callable[..., object]:
    """Compiles a graph of TorchDynamo. `options` go to `memrefc.compile`; `fast_math` is on by default."""
    settings: Options = {"fast_math": True, **(options or {})}

    def compiler(pure: torch.fx.GraphModule, _: Sequence[object]) -> object:
        return make_boxed_func(_Graph(pure, settings))

    # It makes arguments of parameters and buffers, and itself does what the model does to them in place.
    return aot_autograd(fw_compiler=compiler)(graph, example_inputs)


class _Graph:
    """A graph without side effects, which is compiled for each set of sizes that it meets."""

    def __init__(self, graph: torch.fx.GraphModule, options: Options) -> None:
        self._graph = graph
        self._options = options
        self._compiled: dict[Hashable, _Compiled] = {}

    def __call__(self, *inputs: object) -> list[object]:
        key = tuple((it.shape, it.stride()) if isinstance(it, torch.Tensor) else it for it in inputs)
        compiled = self._compiled.get(key)
        if compiled is None:
            compiled = self._compiled[key] = _Compiled(self._graph, inputs, self._options)
        return compiled(inputs)


class _Compiled:
    """A graph for one set of sizes. Inputs and outputs that are not tensors are constants then."""

    def __init__(self, graph: torch.fx.GraphModule, inputs: Sequence[object], options: Options) -> None:
        self._outputs: list[object] = []

        def on_tensors(*tensors: torch.Tensor) -> tuple[torch.Tensor, ...]:
            self._outputs = list(graph(*_with_tensors(inputs, tensors)))
            return tuple(_tensors(self._outputs))

        tensors = [tensor.detach() for tensor in _tensors(inputs)]
        static = make_fx(on_tensors, tracing_mode="fake", _allow_non_fake_inputs=True)(*tensors)
        self._expected = _tensors(self._outputs)
        module = fx.stateless_fx_import(_decompositions.decompose(static, tensors), output_type="linalg-on-tensors")
        self._function = compile(module, **options).main

    def __call__(self, inputs: Sequence[object]) -> list[object]:
        results = self._function(*_tensors(inputs))
        if not isinstance(results, tuple):
            results = () if results is None else (results,)
        tensors = [_tensor_like(like, array) for like, array in zip(self._expected, results, strict=True)]
        return _with_tensors(self._outputs, tensors)


def _tensors(values: Sequence[object]) -> list[torch.Tensor]:
    return [value for value in values if isinstance(value, torch.Tensor)]


def _with_tensors(values: Sequence[object], tensors: Sequence[torch.Tensor]) -> list[object]:
    """`values`, with `tensors` in place of its own."""
    rest = iter(tensors)
    return [next(rest) if isinstance(value, torch.Tensor) else value for value in values]


def _tensor_like(expected: torch.Tensor, array: NDArray[Any]) -> torch.Tensor:
    # PyTorch does not know the types of ml_dtypes, and torch-mlir's integers have no sign.
    plain = array if array.dtype.isbuiltin == 1 else array.view(f"i{array.itemsize}")
    tensor = torch.from_numpy(plain).view(expected.dtype)
    if expected.is_contiguous():
        return tensor
    # The code that follows may take a view that needs the strides of eager mode.
    return torch.empty_like(tensor.new_empty_strided(expected.shape, expected.stride())).copy_(tensor)
