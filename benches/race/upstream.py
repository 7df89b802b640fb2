"""MLIR 22's stock lowering and LLVM 22, under the names that Debian gives their tools."""

import subprocess
from pathlib import Path

from .settings import Command

LOWERING = [
    "--convert-linalg-to-loops",
    "--lower-vector-mask",
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-math-to-llvm",
    "--convert-math-to-libm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]

# For each of our levels, upstream's quickest and its best.
BACK_ENDS = {
    "-O0": ["llc-22", "-O0", "-filetype=obj", "-relocation-model=pic"],
    "-O2": ["clang-22", "-O3", "-march=native", "-c", "-fPIC", "-Wno-override-module"],
}


def commands(source: Path, level: str, output: Path) -> list[Command]:
    """They write the object `output`, and other files beside it."""
    lowered, llvm_ir = output.with_suffix(".mlirbc"), output.with_suffix(".ll")
    return [
        ["mlir-opt-22", source, *LOWERING, "--emit-bytecode", "-o", lowered],
        ["mlir-translate-22", lowered, "--mlir-to-llvmir", "-o", llvm_ir],
        [*BACK_ENDS[level], llvm_ir, "-o", output],
    ]


def with_fast_math(source: Path) -> str:
    """Upstream has no such flag, so what it permits goes onto every op, also inside named linalg ops."""
    command: Command = ["mlir-opt-22", source, "--linalg-generalize-named-ops", "--mlir-print-op-generic"]
    return subprocess.check_output(command, text=True).replace("fastmath<none>", "fastmath<reassoc,contract>")
