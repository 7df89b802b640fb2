"""A model as a function of no arguments, from each of the contestants. Each has its answers checked first."""

import ctypes
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from .descriptors import descriptor
from .folders import Model

if TYPE_CHECKING:
    from jax.stages import Lowered

Runner = Callable[[], object]


def memrefc(model: Model, library: Path) -> Runner:
    forward, free = ctypes.CDLL(str(library))["_mlir_ciface_forward"], ctypes.CDLL(None).free
    arguments = [descriptor(array) for array in model.inputs]
    # The results' descriptors follow each other. Each has two pointers, an offset, the sizes and the strides.
    *starts, end = np.cumsum([0, *(3 + 2 * array.ndim for array in model.expected)]).tolist()
    words = (ctypes.c_int64 * end)()

    def free_results() -> None:
        for start in starts:
            free(ctypes.c_void_p(words[start]))

    def run() -> None:
        forward(words, *arguments)
        free_results()

    forward(words, *arguments)
    results = []
    for start, wanted in zip(starts, model.expected, strict=True):
        shape = words[start + 3 : start + 3 + wanted.ndim]
        contents = ctypes.string_at(words[start + 1], int(np.prod(shape)) * wanted.itemsize)
        results.append(np.frombuffer(contents, wanted.dtype).reshape(shape))
    free_results()
    model.check(results)
    return run


def onnxruntime(model: Model, cores: int) -> Runner:
    from onnxruntime import InferenceSession, SessionOptions

    options = SessionOptions()
    options.intra_op_num_threads = cores
    options.log_severity_level = 3
    session = InferenceSession(model.folder / "peer.onnx", options)
    feed = {argument.name: array for argument, array in zip(session.get_inputs(), model.inputs, strict=True)}
    model.check(session.run(None, feed))
    return lambda: session.run(None, feed)


def xla(model: Model, _cores: int) -> Runner:
    """It takes as many threads as the process has cores."""
    import jax

    jax.config.update("jax_cpu_enable_async_dispatch", False)
    arguments = jax.device_put(model.inputs)
    compiled = lowered(model).compile()
    model.check([np.asarray(result) for result in compiled(*arguments)])
    return lambda: jax.block_until_ready(compiled(*arguments))


def xla_compile_seconds(model: Model) -> float:
    import jax

    jax.clear_caches()
    function = lowered(model)
    start = time.perf_counter()
    function.compile()
    return time.perf_counter() - start


def lowered(model: Model) -> "Lowered":
    import jax

    exported = jax.export.deserialize(bytearray((model.folder / "peer.jax").read_bytes()))
    return jax.jit(exported.call).lower(*model.inputs)
