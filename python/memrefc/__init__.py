"""Compiles MLIR to native code in this process, and calls it on arrays.

    module = memrefc.compile("model.mlir", fast_math=True)
    y = module.forward(x)

`memrefc.jax.jit` stands in for `jax.jit`, and "memrefc" is a backend of `torch.compile`.
"""

import importlib
from typing import TYPE_CHECKING

from ._errors import CheckError, CompileError, Error
from ._module import Module, compile
from ._native import Function, __version__, set_threads

__all__ = ["CheckError", "CompileError", "Error", "Function", "Module", "__version__", "compile", "set_threads"]

if TYPE_CHECKING:
    from . import jax as jax
    from . import torch as torch
else:

    def __getattr__(name: str) -> object:
        # The frameworks are optional, and slow to import.
        if name in ("jax", "torch"):
            return importlib.import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
