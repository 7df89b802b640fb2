"""The speed of whole models, against onnxruntime and XLA."""

import multiprocessing
import os
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from . import runners
from .costs import MOST_RUNS, cost
from .folders import Model
from .runners import Runner
from .settings import Settings
from .tables import Amount, Ratio, Row, Table

ROUNDS = 5
ROUND_SECONDS = 0.15
# Long enough for the other side's threads to stop spinning.
PAUSE_SECONDS = 0.1

Peer = Callable[[Model, int], Runner]


def networks(settings: Settings) -> Iterator[tuple[str, Row]]:
    for name, model in exported(settings, "net-"):
        one = race(settings, model, runners.onnxruntime, 1, {"fast": ["--fast-math"], "strict": []})
        two = race(settings, model, runners.onnxruntime, 2, {"parallel": ["--fast-math", "--parallel"]})
        yield name, one | {"parallel": two["parallel"], "parallel peer": two["peer"]}


def programs(settings: Settings) -> Iterator[tuple[str, Row]]:
    for name, model in exported(settings, "jax-"):
        row = race(settings, model, runners.xla, 1, {"fast": ["--fast-math"]})
        with TemporaryDirectory() as scratch:
            flags = ["--fast-math", "--rename", f"{model.entry}=forward", "-o", f"{scratch}/model.o"]
            row["compile"] = cost([[settings.compiler, model.source, *flags]]).seconds
        row["peer compile"] = min(runners.xla_compile_seconds(model) for _ in range(MOST_RUNS))
        yield name, row


ONE_CORE = Ratio("Ratio", "peer", "fast")
TWO_CORES = Ratio("Two cores, with `--parallel` too", "parallel peer", "parallel")
COMPILING = Ratio("Ratio", "peer compile", "compile")
ONNXRUNTIME = Table(
    "Model",
    networks,
    [
        Amount("onnxruntime, one core", "peer"),
        Amount("`--fast-math`", "fast"),
        ONE_CORE,
        Ratio("Without that flag", "peer", "strict"),
        TWO_CORES,
        Ratio("Speed-up", "fast", "parallel"),
    ],
)
XLA = Table(
    "Program",
    programs,
    [
        Amount("XLA", "peer"),
        Amount("memrefc", "fast"),
        ONE_CORE,
        Amount("XLA compiles in", "peer compile"),
        Amount("memrefc in", "compile"),
        COMPILING,
    ],
)


def exported(settings: Settings, prefix: str) -> Iterator[tuple[str, Model]]:
    names = sorted(file.parent.name for file in settings.models.glob(f"{prefix}*/about.json"))
    for name in settings.chosen(names):
        yield name.removeprefix(prefix), Model(settings.models / name)


def race(settings: Settings, model: Model, peer: Peer, cores: int, builds: Mapping[str, list[str]]) -> Row:
    """The least seconds of a call of the peer, and of a build with each set of flags."""
    with TemporaryDirectory() as scratch:
        libraries = {name: Path(scratch, f"{name}.so") for name in builds}
        shared = ["--emit", "shared", "--header", f"{scratch}/model.h", "--rename", f"{model.entry}=forward"]
        for name, flags in builds.items():
            subprocess.check_call([settings.compiler, model.source, *flags, *shared, "-o", libraries[name]])
        # A new process has no threads and no heap left from another race.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            return process.submit(take_turns, model, peer, cores, libraries).result()


def take_turns(model: Model, peer: Peer, cores: int, libraries: Mapping[str, Path]) -> Row:
    available = sorted(os.sched_getaffinity(0))
    if len(available) < cores:
        raise SystemExit(f"this race needs {cores} cores")
    os.sched_setaffinity(0, available[-cores:])
    sides = {name: runners.memrefc(model, library) for name, library in libraries.items()}
    sides["peer"] = peer(model, cores)
    times: dict[str, list[float]] = {name: [] for name in sides}
    for _ in range(ROUNDS):
        for name, run in sides.items():
            if cores > 1:
                time.sleep(PAUSE_SECONDS)
            times[name] += one_round(run)
    return {name: min(seconds) for name, seconds in times.items()}


def one_round(run: Runner) -> list[float]:
    times: list[float] = []
    end = time.perf_counter() + ROUND_SECONDS
    while (start := time.perf_counter()) < end or len(times) < 2:
        run()
        times.append(time.perf_counter() - start)
    return times
