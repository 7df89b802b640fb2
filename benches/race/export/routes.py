"""Each front end's route to MLIR, as docs/models.md has it, with the framework's results and the peer's file."""

import io
import json
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jax
import numpy as np
import onnxruntime
import torch
from torch_mlir import fx

from ..descriptors import Array

IREE_PIPELINES = ["--torch-onnx-to-torch-backend-pipeline", "--torch-backend-to-linalg-on-tensors-backend-pipeline"]


@dataclass
class Exported:
    mlir: str
    inputs: Sequence[Array]
    expected: Sequence[Array]
    peer_name: str
    peer: bytes
    tolerance: float = 1e-4

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "model.mlir").write_text(self.mlir)
        (folder / self.peer_name).write_bytes(self.peer)
        np.savez(folder / "inputs.npz", *self.inputs)
        np.savez(folder / "expected.npz", *self.expected)
        entry = re.findall(r'func\.func (?:public )?@"?([^("]+)', self.mlir)[0]
        # It comes last, and so marks a folder as complete.
        (folder / "about.json").write_text(json.dumps({"entry": entry, "tolerance": self.tolerance}))


def from_torch(
    module: torch.nn.Module, inputs: Sequence[Array], dynamic_shapes: list[object] | None = None
) -> Exported:
    for layer in module.eval().modules():
        for name, buffer in list(layer.named_buffers(recurse=False)):
            layer.register_buffer(name, buffer, persistent=True)
    tensors = [torch.from_numpy(array) for array in inputs]
    with torch.no_grad():
        results = module(*tensors)
    expected = [result.numpy() for result in (results if isinstance(results, tuple) else [results])]
    linalg = fx.export_and_import(module, *tensors, output_type="linalg-on-tensors", dynamic_shapes=dynamic_shapes)
    return Exported(str(linalg), inputs, expected, "peer.onnx", to_onnx(module, inputs))


def to_onnx(module: torch.nn.Module, inputs: Sequence[Array]) -> bytes:
    file: Any = io.BytesIO()
    torch.onnx.export(module.eval(), tuple(map(torch.from_numpy, inputs)), file, opset_version=17, dynamo=False)
    return bytes(file.getvalue())


def from_onnx(serialized: bytes, inputs: Sequence[Array]) -> Exported:
    tools = Path(sys.executable).parent
    with TemporaryDirectory() as scratch:
        file = Path(scratch, "model.onnx")
        file.write_bytes(serialized)
        imported = subprocess.check_output([tools / "iree-import-onnx", file, "--opset-version", "17"], text=True)
    linalg = subprocess.check_output([tools / "iree-opt", *IREE_PIPELINES], input=imported, text=True)
    session = onnxruntime.InferenceSession(serialized)
    feed = {argument.name: array for argument, array in zip(session.get_inputs(), inputs, strict=True)}
    return Exported(linalg, inputs, session.run(None, feed), "peer.onnx", serialized)


def from_jax(function: Callable[..., tuple[jax.Array, ...]], inputs: Sequence[Array]) -> Exported:
    jitted = jax.jit(function)
    expected = [np.asarray(result) for result in jitted(*inputs)]
    peer = bytes(jax.export.export(jitted)(*inputs).serialize())
    return Exported(jitted.lower(*inputs).as_text(), inputs, expected, "peer.jax", peer)


def normal(*shape: int, seed: int = 0) -> Array:
    return np.random.default_rng(seed).standard_normal(shape, np.float32)


def integers(low: int, high: int, *shape: int) -> Array:
    return np.random.default_rng(0).integers(low, high, shape)
