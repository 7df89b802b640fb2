from collections.abc import Sequence
from os import PathLike
from typing import Any, Self, final

__all__ = ["Function", "Loaded", "Program", "__version__", "command_line", "set_threads"]

__version__: str

@final
class Function:
    """A public function of a module.

    It takes numbers and arrays, by position. It gives None, its one result, or a tuple of its results.
    """

    def __call__(self, *arguments: object) -> Any: ...
    @property
    def __name__(self) -> str: ...
    @property
    def type(self) -> str: ...

@final
class Loaded:
    def names(self) -> list[str]: ...
    def member(self, name: str, dropped: Sequence[int]) -> Any: ...

@final
class Program:
    def __new__(
        cls,
        text: bytes,
        name: str,
        *,
        fast_math: bool,
        parallel: bool,
        optimize: bool,
        check_bounds: bool,
        cpu: str | None,
    ) -> Self: ...
    def for_c(self, target: str | None, renames: Sequence[tuple[str, str]]) -> Program: ...
    def load(self, shared_libs: Sequence[str | PathLike[str]]) -> Loaded: ...
    def compile(self) -> tuple[bytes, str, list[str]]: ...
    def write_shared_library(self, path: str | PathLike[str], linker: str | PathLike[str] | None) -> None: ...

def set_threads(threads: int) -> None:
    """Sets how many threads a call may use. With 0 it is as MEMREFC_THREADS says, or else one a core."""

def command_line(arguments: Sequence[str]) -> int: ...
