"""NumPy arrays as the arguments of an `_mlir_ciface_` function."""

import ctypes
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


def descriptor(array: Array) -> ctypes.Array[ctypes.c_int64]:
    """It does not keep the array alive."""
    strides = [stride // array.itemsize for stride in array.strides]
    words = [array.ctypes.data, array.ctypes.data, 0, *array.shape, *strides]
    return (ctypes.c_int64 * len(words))(*words)
