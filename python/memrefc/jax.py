"""A stand-in for `jax.jit`, which compiles with memrefc instead of XLA."""

import functools
import inspect
from collections.abc import Callable, Hashable, Iterable, Sequence
from types import MethodType
from typing import Any, Generic, ParamSpec, TypeVar, Unpack, overload

import jax
import jax.extend.core
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

from ._module import Options, compile

__all__ = ["Jitted", "jit"]

P = ParamSpec("P")
R = TypeVar("R")
Numbers = int | Sequence[int] | None
Names = str | Iterable[str] | None

with jax.extend.core.take_current_trace():
    # Here no transformation is at work, even if one has caused this import.
    _EAGER = type(jax.extend.core.find_top_trace(()))


class JitOptions(Options, total=False):
    static_argnums: Numbers
    static_argnames: Names
    donate_argnums: Numbers
    donate_argnames: Names


@overload
def jit(function: Callable[P, R], /, **options: Unpack[JitOptions]) -> "Jitted[P, R]": ...
@overload
def jit(**options: Unpack[JitOptions]) -> "Callable[[Callable[P, R]], Jitted[P, R]]": ...
def jit(function: Callable[P, R] | None = None, /, **options: Unpack[JitOptions]) -> object:
    """Compiles `function` at its first call with each set of shapes, types and static arguments.

    `static_argnums` and `static_argnames` are as for `jax.jit`. `donate_argnums` and `donate_argnames` are accepted,
    and the arrays stay valid. Other options go to `memrefc.compile`; `fast_math` is on by default, as in XLA.
    """
    if function is None:
        return functools.partial(jit, **options)
    return Jitted(function, **options)


class Jitted(Generic[P, R]):
    """What `jit` gives."""

    def __init__(
        self,
        function: Callable[P, R],
        *,
        static_argnums: Numbers = None,
        static_argnames: Names = None,
        donate_argnums: Numbers = None,
        donate_argnames: Names = None,
        **options: Unpack[Options],
    ) -> None:
        functools.update_wrapper(self, function, updated=())
        self._static_numbers, self._static_names = _static_parameters(function, static_argnums, static_argnames)
        self._jitted = jax.jit(
            function, static_argnums=self._static_numbers, static_argnames=self._static_names, keep_unused=True
        )
        self._options: Options = {"fast_math": True, **options}
        self._compiled: dict[Hashable, _Compiled] = {}

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        results: R
        if not isinstance(jax.extend.core.find_top_trace(()), _EAGER):
            # Under `grad`, `vmap` or another `jit`, it becomes a part of what that traces.
            results = self._jitted(*args, **kwargs)
            return results
        static, dynamic = self._split(args, kwargs)
        leaves, tree = jax.tree.flatten(dynamic)
        types = tuple(map(jax.typeof, leaves))
        key = (static, tree, types, jax.enable_x64.value)
        compiled = self._compiled.get(key)
        if compiled is None:
            compiled = self._compiled[key] = _Compiled(self._jitted.trace(*args, **kwargs), types, self._options)
        results = compiled(leaves)
        return results

    def __get__(self, instance: object, owner: type | None = None) -> Callable[..., R]:
        return self if instance is None else MethodType(self, instance)

    def lower(self, *args: P.args, **kwargs: P.kwargs) -> jax.stages.Lowered:
        """The program for these arguments, which `memrefc.compile` takes."""
        return self._jitted.lower(*args, **kwargs)

    def _split(self, args: Sequence[object], kwargs: dict[str, object]) -> tuple[Hashable, object]:
        """The static arguments, and a tree of the others."""
        positions = {number + len(args) if number < 0 else number for number in self._static_numbers}
        static: dict[int | str, object] = {at: value for at, value in enumerate(args) if at in positions}
        static.update((name, kwargs[name]) for name in self._static_names if name in kwargs)
        positional = [value for at, value in enumerate(args) if at not in static]
        named = {name: value for name, value in kwargs.items() if name not in static}
        # 1, 1.0 and True are equal, but give different programs.
        return tuple((where, type(value), value) for where, value in static.items()), (positional, named)


def _static_parameters(
    function: Callable[..., object], numbers: Numbers, names: Names
) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """As in JAX, a parameter is static however it is passed, unless both lists are given."""
    all_numbers = (numbers,) if isinstance(numbers, int) else tuple(numbers or ())
    all_names = (names,) if isinstance(names, str) else tuple(names or ())
    if (numbers is None) == (names is None):
        return all_numbers, all_names
    parameters = enumerate(inspect.signature(function).parameters.values())
    either_way = {at: it.name for at, it in parameters if it.kind is it.POSITIONAL_OR_KEYWORD}
    if names is None:
        return all_numbers, tuple(name for at, name in either_way.items() if at in all_numbers)
    return tuple(at for at, name in either_way.items() if name in all_names), all_names


class _Compiled:
    """The function for one set of types."""

    def __init__(self, traced: jax.stages.Traced, types: Sequence[jax.core.ShapedArray], options: Options) -> None:
        self._function = compile(traced.lower(), **options).main
        self._exports = [_exporter(ty.dtype) for ty in types]
        self._imports = [_importer(ty) for ty in traced.jaxpr.out_avals]
        self._tree: Any = jax.tree.structure(traced.out_info)

    def __call__(self, leaves: Sequence[object]) -> Any:
        results = self._function(*[export(leaf) for export, leaf in zip(self._exports, leaves, strict=True)])
        if not isinstance(results, tuple):
            results = () if results is None else (results,)
        return self._tree.unflatten([make(result) for make, result in zip(self._imports, results, strict=True)])


def _exporter(dtype: np.dtype[Any]) -> Callable[[Any], object]:
    if jnp.issubdtype(dtype, jax.dtypes.prng_key):
        return jax.random.key_data
    if dtype == jax.dtypes.float0:
        return lambda leaf: np.zeros(leaf.shape, bool)
    # Without x64, JAX narrows NumPy's 64-bit types.
    return lambda leaf: np.asarray(leaf, dtype)


def _importer(result: jax.core.ShapedArray) -> Callable[[NDArray[Any]], object]:
    if jnp.issubdtype(result.dtype, jax.dtypes.prng_key):
        return lambda array: jax.random.wrap_key_data(jax.device_put(array), dtype=result.dtype)
    if result.dtype == jax.dtypes.float0:
        return lambda array: np.zeros(array.shape, result.dtype)
    if result.weak_type:
        convert = jax.extend.core.primitives.convert_element_type_p.bind
        return lambda array: convert(array, new_dtype=result.dtype, weak_type=True, sharding=None)
    return jax.device_put
