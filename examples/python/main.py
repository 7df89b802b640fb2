"""Compiles product.mlir to a shared library, and calls it on NumPy arrays."""

import ctypes
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


class Matrix(ctypes.Structure):
    """The descriptor of a memref of rank 2."""

    _fields_ = (
        ("allocated", ctypes.c_void_p),
        ("aligned", ctypes.c_void_p),
        ("offset", ctypes.c_int64),
        ("sizes", ctypes.c_int64 * 2),
        ("strides", ctypes.c_int64 * 2),
    )


def describe(array: NDArray[np.float32]) -> Matrix:
    """Views `array`, which must outlive the descriptor."""
    if array.dtype != np.float32 or array.ndim != 2:
        raise TypeError(f"expected a matrix of float32, got {array.shape} {array.dtype}")
    # NumPy's strides count bytes, and MLIR's count elements.
    strides = tuple(stride // array.itemsize for stride in array.strides)
    return Matrix(array.ctypes.data, array.ctypes.data, 0, array.shape, strides)


def load(source: Path) -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "kernels.so")
        subprocess.run(["memrefc", source, "--emit", "shared", "--cpu", "native", "-o", library], check=True)
        return ctypes.CDLL(str(library))


def main() -> None:
    product = load(Path(__file__).with_name("product.mlir"))["_mlir_ciface_product"]
    product.argtypes = [ctypes.POINTER(Matrix)] * 3
    product.restype = None

    a = np.arange(6, dtype=np.float32).reshape(2, 3)
    c = np.empty((2, 2), dtype=np.float32)
    product(describe(a), describe(a.T), describe(c))
    np.testing.assert_array_equal(c, a @ a.T)
    print(c.tolist())


if __name__ == "__main__":
    main()
