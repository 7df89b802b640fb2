"""An exported model, which is a folder of these files:

model.mlir                  as its front end printed it
peer.onnx or peer.jax       the same for onnxruntime, or for XLA
inputs.npz, expected.npz    the arguments, and the framework's own results for them
about.json                  the name of the entry, and the tolerance
"""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .descriptors import Array


class Model:
    def __init__(self, folder: Path) -> None:
        about = json.loads((folder / "about.json").read_text())
        self.entry: str = about["entry"]
        self.tolerance: float = about["tolerance"]
        self.folder = folder
        self.source = folder / "model.mlir"
        self.inputs = arrays(folder / "inputs.npz")
        self.expected = arrays(folder / "expected.npz")

    def check(self, results: Sequence[Array]) -> None:
        """Floats may be off by the tolerance times the largest magnitude. All else is exact."""
        for got, wanted in zip(results, self.expected, strict=True):
            error = self.tolerance * np.abs(wanted).max() if wanted.dtype.kind == "f" else 0
            np.testing.assert_allclose(got, wanted, rtol=0, atol=error, equal_nan=False, strict=True)


def arrays(file: Path) -> list[Array]:
    with np.load(file) as archive:
        return [np.array(array, order="C") for array in archive.values()]
