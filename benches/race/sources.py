"""Generated sources, each of which grows in one way. They are the same on every run."""

from string import Template

import numpy as np

from .descriptors import Array
from .settings import ROOT

# `cargo bench` makes its sources of these too.
FUNCTION, *NESTS = map(Template, (ROOT / "benches/compile/nests.mlir.in").read_text().split("// -----\n"))

ADDITION = """func.func @add(%a: i32, %b: i32) -> i32 {
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}
"""


def functions(count: int) -> str:
    return "".join(FUNCTION.substitute(number=number, body=nest(number)) for number in range(count))


def nests(count: int) -> str:
    return FUNCTION.substitute(number=0, body="".join(map(nest, range(count))))


def nest(number: int) -> str:
    x, y, z = (f"%m{(number + offset) % 3}" for offset in range(3))
    return NESTS[number % len(NESTS)].substitute(x=x, y=y, z=z, number=number, size=32 + number % 31)


def hex_weights(size: int) -> str:
    return constant(size, f'dense<"0x{floats(size).tobytes().hex()}">')


def resource_weights(size: int) -> str:
    # A blob starts with its alignment.
    blob = f'blob: "0x04000000{floats(size).tobytes().hex()}"'
    return constant(size, "dense_resource<blob>") + "{-# dialect_resources: { builtin: { " + blob + " } } #-}\n"


def decimal_weights(size: int) -> str:
    return constant(size, "dense<[" + ", ".join(f"{value:.8e}" for value in floats(size)) + "]>")


def constant(size: int, contents: str) -> str:
    return f"memref.global constant @weights : memref<{size // 4}xf32> = {contents}\n"


def floats(size: int) -> Array:
    """They take `size` bytes."""
    return np.random.default_rng(0).standard_normal(size // 4, np.float32)
