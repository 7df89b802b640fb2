"""Compiled modules."""

import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

from . import _native, _sources

StrPath = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """The options of `compile` that the frameworks pass on."""

    fast_math: bool
    parallel: bool
    optimize: bool
    check_bounds: bool
    cpu: str | None


def compile(
    source: _sources.SourceLike,
    *,
    fast_math: bool = False,
    parallel: bool = True,
    optimize: bool = True,
    check_bounds: bool = False,
    cpu: str | None = None,
    shared_libs: Sequence[StrPath] = (),
) -> "Module":
    """Compiles MLIR, and loads the code into this process. It needs no C compiler.

    Args:
        source: Text, as `str` or `bytes`; a path, which as a `str` has to end in ".mlir"; a module of torch-mlir;
            or JAX's `Lowered`.
        fast_math: Regroup float arithmetic, and fuse multiplies with adds.
        parallel: Share large loops among threads.
        optimize: If false, compile as quickly as possible.
        check_bounds: Raise `CheckError` at an access out of bounds, and like mistakes.
        cpu: The CPU whose instructions may be used, or "native". By default the code runs on any.
        shared_libs: Libraries that define what the source only declares.

    Raises:
        CompileError: The source is invalid or unsupported.
        OSError: The source or a library cannot be opened.
    """
    read = _sources.read(source)
    program = _native.Program(
        read.text,
        read.name,
        fast_math=fast_math,
        parallel=parallel,
        optimize=optimize,
        check_bounds=check_bounds,
        cpu=cpu,
    )
    return Module(program, program.load(shared_libs), read.dropped)


class Module:
    """The public functions and globals of a source, as `module.name` or `module["any name"]`.

    A function is a `Function`, and a global is a NumPy array of its own memory. Iterating gives the names.
    """

    __module__ = "memrefc"

    def __init__(self, program: _native.Program, loaded: _native.Loaded, dropped: Sequence[int]) -> None:
        # A source may have any name, so these are kept out of its way.
        self.__program = program
        self.__loaded = loaded
        self.__dropped = dropped
        self.__members: dict[str, object] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self.__members:
            self.__members[name] = self.__loaded.member(name, self.__dropped if name == "main" else ())
        return self.__members[name]

    def __getattr__(self, name: str) -> Any:
        # `copy` and `pickle` look for their methods on an object that is still empty.
        if name.startswith("__") or name not in self:
            raise AttributeError(f"the module has no public function or global {name!r}", name=name, obj=self)
        # Python finds it there by itself from now on.
        return vars(self).setdefault(name, self[name])

    def __setattr__(self, name: str, value: object) -> None:
        # `module.counts += 1` ends by storing the same array again.
        if not name.startswith("_Module__") and value is not vars(self).get(name, self):
            raise AttributeError(f"cannot replace {name!r}. To fill a global, write `module.{name}[...] = values`")
        super().__setattr__(name, value)

    def __iter__(self) -> Iterator[str]:
        return iter(self.__loaded.names())

    def __dir__(self) -> list[str]:
        return list({*super().__dir__(), *self})

    def __repr__(self) -> str:
        return f"<memrefc.Module with {', '.join(self) or 'nothing public'}>"

    def write(
        self,
        *,
        object: StrPath | None = None,
        header: StrPath | None = None,
        shared_library: StrPath | None = None,
        rename: Mapping[str, str] | None = None,
        target: str | None = None,
        linker: StrPath | None = None,
    ) -> None:
        """Writes the files that a C program needs, from the same source and options.

        Globals have the values of the source, not what has been stored in them since.

        Args:
            object: Where to write an object file.
            header: Where to write the header for C and C++.
            shared_library: Where to write a shared library. Only this needs a C compiler.
            rename: New names for symbols, such as `{"main": "forward"}`.
            target: The triple of another machine.
            linker: The C compiler that links the library, by default `cc`.
        """
        if object is None and header is None and shared_library is None:
            raise TypeError("expected a path as `object`, `header` or `shared_library`")
        program = self.__program.for_c(target, list((rename or {}).items()))
        if shared_library is not None:
            program.write_shared_library(shared_library, linker)
        if object is None and header is None:
            return
        contents, declarations, messages = program.compile()
        if object is not None:
            Path(object).write_bytes(contents)
        if header is not None:
            Path(header).write_bytes(declarations.encode())
        for message in messages:
            warnings.warn(message, stacklevel=2)
