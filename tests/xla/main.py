"""Random programs of JAX, which must give the same results through the `memrefc` on the path as through XLA.

A seed decides one program. `MEMREFC_SEED` is the first seed, and with `MEMREFC_SECONDS` the search goes on for that
long. The arguments are a folder, and the levels of CPU to try. A program that fails is saved in that folder, with its
inputs and XLA's results. XLA has faults too, so the specification of StableHLO decides who is right.
"""

import os
import shutil
import subprocess
import sys
import time
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cells
import control
import jax
import moves
import numpy as np
import sizes
import sums
from numpy.typing import NDArray
from program import Program, Result

QUICK_RUN = 40
MOST_FAILURES = 10
# In seconds, for one run of the compiler and the program.
PATIENCE = 120
STEPS = cells.STEPS + moves.STEPS + sums.STEPS + control.STEPS
XLA_OPTIONS: dict[str, Any] = {"xla_allow_excess_precision": False, "xla_backend_optimization_level": 0}


@dataclass
class Case:
    text: str
    inputs: list[NDArray[Any]]
    results: list[Result]
    expected: list[NDArray[Any]]


def case_of(program: Program) -> Case:
    results: list[Result] = []

    def trace() -> list[jax.Array]:
        results.extend(program.results())
        return [result.value for result in results]

    # Most of the arrays that the steps made up become arguments, and the others stay constants.
    traced = jax.make_jaxpr(trace)()
    arguments = {at: np.asarray(array) for at, array in enumerate(traced.consts) if program.chance(0.8)}

    def function(given: dict[int, jax.Array]) -> list[jax.Array]:
        return jax.core.eval_jaxpr(traced.jaxpr, [given.get(at, array) for at, array in enumerate(traced.consts)])

    lowered = jax.jit(function, keep_unused=True).lower(arguments)
    expected = [np.asarray(array) for array in lowered.compile(XLA_OPTIONS)(arguments)]
    module = lowered.compiler_ir()
    assert module is not None
    is_dynamic = program.chance(0.4)
    if is_dynamic:
        sizes.forget_sizes(module, program)
    # The custom form of a loop cannot give its arguments other types than its operands.
    text = module.operation.get_asm(print_generic_op_form=is_dynamic)
    return Case(text, list(arguments.values()), results, expected)


def difference(found: NDArray[Any], expected: NDArray[Any], tolerance: float) -> str | None:
    if found.shape != expected.shape:
        return f"the shape {found.shape}, and XLA {expected.shape}"
    agree = (found == expected) | np.isnan(found) & np.isnan(expected)
    if tolerance:
        wide = expected.astype(np.complex128)
        agree |= np.isfinite(wide) & (abs(found.astype(np.complex128) - wide) <= tolerance * np.maximum(abs(wide), 1))
    if agree.all():
        return None
    cell = tuple(np.argwhere(~agree)[0].tolist())
    return f"{found[cell]} in cell {cell} of {found.dtype}{list(found.shape)}, and XLA {expected[cell]}"


def complaint_of(case: Case, folder: Path, settings: str, flags: str) -> str | None:
    command = ["env", *settings.split(), "memrefc", "run", "program.mlir", *flags.split()]
    command += [f"--input=input{at}.npy" for at in range(len(case.inputs))]
    command += [f"--output=found{at}.npy" for at in range(len(case.expected))]
    (folder / "command").write_text(" ".join(command) + "\n")
    try:
        ended = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=PATIENCE, check=False)
    except subprocess.TimeoutExpired:
        return "does not end"
    if ended.returncode:
        return f"ends with {ended.returncode}: {ended.stderr[:500]}"
    for at, (result, expected) in enumerate(zip(case.results, case.expected, strict=True)):
        found = np.load(folder / f"found{at}.npy").view(expected.dtype)
        if said := difference(found, expected, result.tolerance):
            return f"gives for result {at}, of {result.step}, {said}"
    return None


def failure_of(seed: int, folder: Path, levels: list[str]) -> str | None:
    """Keeps the folder if the program fails."""
    program = Program(seed, STEPS)
    case = case_of(program)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "program.mlir").write_text(case.text)
    for name, arrays in ("input", case.inputs), ("expected", case.expected):
        for at, array in enumerate(arrays):
            np.save(folder / f"{name}{at}.npy", array)
    level = f"MEMREFC_CPU={program.choice(levels)}" if levels else ""
    runs = [
        ("", "-O0 --check-bounds"),
        ("", program.choice(["-O2", "-O2", "-O2 --check-bounds", "-O2 --index-bits 32"])),
        (f"{level} MEMREFC_THREADS={program.randint(1, 5)}", "-O2 --cpu generic --parallel"),
    ]
    for settings, flags in runs:
        # A lost fill only shows if new memory is not zero.
        if complaint := complaint_of(case, folder, f"MALLOC_PERTURB_=165 {settings}", flags):
            return f"{folder}: {flags} {complaint}"
    shutil.rmtree(folder)
    return None


def main() -> None:
    jax.config.update("jax_enable_x64", True)
    # Overflows and NaNs are meant.
    warnings.simplefilter("ignore", RuntimeWarning)
    folder, *levels = sys.argv[1:]
    first, seconds = int(os.environ.get("MEMREFC_SEED", "0")), os.environ.get("MEMREFC_SECONDS")
    start, done, failures = time.monotonic(), 0, 0
    while failures < MOST_FAILURES and (time.monotonic() - start < int(seconds) if seconds else done < QUICK_RUN):
        seed = first + done
        if failure := failure_of(seed, Path(folder, f"xla-{seed}"), levels):
            print(failure, flush=True)
            failures += 1
        done += 1
        jax.clear_caches()
    print(f"{done} programs from seed {first}: {failures or 'none'} failed")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
