"""The time and the memory that commands take."""

import subprocess
import time
from collections.abc import Sequence
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from .settings import Command

MOST_RUNS = 5
BUDGET_SECONDS = 3


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


def cost(commands: Sequence[Command]) -> Cost:
    """The least wall time of running them all in turn, and the peak memory of the largest."""
    # A child inherits its parent's peak, so GNU time stands between Python and the first run.
    with NamedTemporaryFile("r") as peaks:
        measuring: Command = ["time", "--format=%M", "--append", "--output", peaks.name]
        runs = [wall_seconds([measuring + command for command in commands])]
        kibibytes = max(map(int, peaks))
    while len(runs) < MOST_RUNS and sum(runs) < BUDGET_SECONDS:
        runs.append(wall_seconds(commands))
    return Cost(min(runs), kibibytes * 1024)


def wall_seconds(commands: Sequence[Command]) -> float:
    start = time.perf_counter()
    for command in commands:
        subprocess.check_call(command)
    return time.perf_counter() - start
