"""Takes MLIR text from the forms in which users hold it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, runtime_checkable


@runtime_checkable
class Lowered(Protocol):
    """What `jax.jit(f).lower(...)` gives."""

    def as_text(self) -> str: ...


@runtime_checkable
class MlirModule(Protocol):
    """A module of MLIR's Python bindings, such as torch-mlir gives."""

    @property
    def operation(self) -> object: ...


SourceLike = str | bytes | os.PathLike[str] | Lowered | MlirModule


@dataclass(frozen=True)
class Source:
    text: bytes
    name: str = "<input>"
    # The positions of the arguments that callers give to `main`, but that the front end has left out of it.
    dropped: tuple[int, ...] = ()


def read(source: SourceLike) -> Source:
    if isinstance(source, os.PathLike) or isinstance(source, str) and _names_a_file(source):
        path = Path(source)
        return Source(path.read_bytes(), os.fsencode(path).decode(errors="replace"))
    if isinstance(source, str):
        return Source(source.encode())
    if isinstance(source, bytes):
        return Source(source)
    if isinstance(source, Lowered):
        return Source(source.as_text().encode(), "<jax>", _dropped_by_jax(source))
    if isinstance(source, MlirModule):
        return Source(str(source).encode())
    raise TypeError(f"expected MLIR text, a path, an MLIR module or JAX's Lowered, got {type(source).__name__}")


def _names_a_file(text: str) -> bool:
    return text.endswith((".mlir", ".mlirbc")) and "\n" not in text and "// " not in text


def _dropped_by_jax(lowered: Any) -> tuple[int, ...]:
    # JAX has no public way to tell which arguments it found unused.
    kept = lowered._lowering.compile_args["kept_var_idx"]
    return tuple(position for position in range(lowered.in_tree.num_leaves) if position not in kept)
