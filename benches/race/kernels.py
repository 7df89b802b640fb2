"""The speed of generated code, against upstream's.

Each file in `benches/kernels` defines `@kernel`, which takes memrefs and has no results. Its comments describe it:

    // arg A: 400x480xf64 uniform -1 1     for each argument in turn: its type, fill and range
    // tolerance: 1e-5                     where the two compilers' bits may differ, as with exp
    // fast-math: off                      where the result is chaotic in the rounding

The fills are `uniform`, `ascending`, and `dominant`, for a square matrix with a heavy diagonal.
"""

import ctypes
import math
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from . import upstream
from .descriptors import Array, descriptor
from .settings import KERNEL_FILES, Command, Settings
from .tables import Amount, Ratio, Row, Table

ROUNDS = 5
CALLS_A_ROUND = 3
CACHE_LINE = 64
TYPES = {"f32": "float32", "f64": "float64", "i8": "int8", "i32": "int32"}
FAST_MATH_TOLERANCES = {"float32": 1e-4, "float64": 1e-10}


def measure(settings: Settings) -> Iterator[tuple[str, Row]]:
    for name in settings.chosen(KERNEL_FILES):
        file = KERNEL_FILES[name]
        peer, ours = race(settings.compiler, file, fast_math=False)
        fast_peer, fast = race(settings.compiler, file, fast_math=comments(file, "fast-math") != ["off"])
        yield name, {"peer": peer, "ours": ours, "fast peer": fast_peer, "fast": fast}


STRICT = Ratio("Ratio", "peer", "ours")
FAST = Ratio("With fast math", "fast peer", "fast")
KERNELS = Table("Kernel", measure, [Amount("Upstream", "peer"), Amount("memrefc", "ours"), STRICT, FAST])


def race(compiler: str, file: Path, fast_math: bool) -> tuple[float, float]:
    """The least CPU time of a call of upstream's code and of ours, once they have given the same answers."""
    random = np.random.default_rng(0)
    inputs = [filled(random, *words.split()) for words in comments(file, r"arg \w+")]
    buffers = aligned_like(inputs)
    descriptors = [descriptor(buffer) for buffer in buffers]

    def seconds(kernel: Callable[..., object]) -> float:
        for buffer, contents in zip(buffers, inputs, strict=True):
            buffer[...] = contents
        start = time.thread_time()
        kernel(*descriptors)
        return time.thread_time() - start

    peer, ours = build(compiler, file, fast_math)
    seconds(peer)
    expected = [buffer.copy() for buffer in buffers]
    if all(map(np.array_equal, expected, inputs)):
        raise SystemExit("the kernel changes nothing")
    seconds(ours)
    tolerances = [0.0, *map(float, comments(file, "tolerance"))]
    if fast_math:
        tolerances += [FAST_MATH_TOLERANCES.get(buffer.dtype.name, 0.0) for buffer in buffers]
    for got, wanted in zip(buffers, expected, strict=True):
        if not np.array_equal(got, wanted):
            tolerance = max(tolerances) if wanted.dtype.kind == "f" else 0.0
            np.testing.assert_allclose(got, wanted, tolerance, tolerance * np.abs(wanted).mean(), equal_nan=False)

    least = [math.inf, math.inf]
    for _ in range(ROUNDS):
        for side, kernel in enumerate([peer, ours]):
            least[side] = min(least[side], *(seconds(kernel) for _ in range(CALLS_A_ROUND)))
    return least[0], least[1]


def comments(file: Path, key: str) -> list[str]:
    return re.findall(rf"^// {key}: (.*)$", file.read_text(), re.MULTILINE)


def filled(random: np.random.Generator, memref: str, fill: str, low: str, high: str) -> Array:
    *sizes, element = memref.split("x")
    values = random.uniform(float(low), float(high), [int(size) for size in sizes])
    if fill == "ascending":
        values.sort()
    elif fill == "dominant":
        values += len(values) * np.eye(len(values))
    elif fill != "uniform":
        raise SystemExit(f"unknown fill {fill}")
    return (values if element.startswith("f") else np.floor(values)).astype(TYPES[element])


def aligned_like(arrays: list[Array]) -> list[Array]:
    """Buffers that follow each other in one allocation, each from the start of a cache line."""
    rest = np.empty(sum(array.nbytes + CACHE_LINE for array in arrays), np.uint8)
    buffers = []
    for array in arrays:
        rest = rest[-rest.ctypes.data % CACHE_LINE :]
        buffers.append(rest[: array.nbytes].view(array.dtype).reshape(array.shape))
        rest = rest[array.nbytes :]
    return buffers


def build(compiler: str, file: Path, fast_math: bool) -> list[Callable[..., object]]:
    """Upstream's kernel and ours."""
    with TemporaryDirectory() as scratch:
        source, peer, ours = (Path(scratch, name) for name in ["peer.mlir", "peer.o", "ours.o"])
        source.write_text(upstream.with_fast_math(file) if fast_math else file.read_text())
        flags = ["--fast-math"] if fast_math else []
        our_command: Command = [compiler, file, "--cpu", "native", *flags, "-o", ours]
        for command in [*upstream.commands(source, "-O2", peer), our_command]:
            subprocess.check_call(command)
        return [load(peer), load(ours)]


def load(object_file: Path) -> Callable[..., object]:
    library = object_file.with_suffix(".so")
    subprocess.check_call(["cc", "-shared", "-Wl,-Bsymbolic", object_file, "-lm", "-o", library])
    return ctypes.CDLL(str(library))["_mlir_ciface_kernel"]
