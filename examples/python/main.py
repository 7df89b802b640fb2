"""Compiles product.mlir, and calls it on NumPy arrays."""

from pathlib import Path

import numpy as np

import memrefc

module = memrefc.compile(Path(__file__).with_name("product.mlir"), fast_math=True)
a = np.arange(6, dtype=np.float32).reshape(2, 3)
c = np.empty((2, 2), dtype=np.float32)
module.product(a, a.T, c)
print(c.tolist())
