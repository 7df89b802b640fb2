"""The time and the memory of a whole compile, against upstream's, and how they grow."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from . import sources, upstream
from .costs import Cost, cost
from .settings import KERNEL_FILES, Settings
from .tables import Amount, Ratio, Row, Table

MB = 1_000_000
LEVELS = ["-O0", "-O2"]


def code(settings: Settings) -> Iterator[tuple[str, Row]]:
    inputs = {
        "One addition": [sources.ADDITION],
        "The kernels above, in turn": [file.read_text() for file in KERNEL_FILES.values()],
        "1,000 functions of one nest": [sources.functions(1000)],
        "1,000 nests in one function": [sources.nests(1000)],
    }
    return race(settings, inputs)


def weights(settings: Settings) -> Iterator[tuple[str, Row]]:
    inputs = {
        "0.5 MB in hex": [sources.hex_weights(MB // 2)],
        "0.5 MB in a resource": [sources.resource_weights(MB // 2)],
        "0.2 MB in decimal": [sources.decimal_weights(MB // 5)],
    }
    return race(settings, inputs)


def scaling(settings: Settings) -> Iterator[tuple[str, Row]]:
    inputs = {
        "10,000 functions": (sources.functions, 10_000),
        "10,000 nests in one function": (sources.nests, 10_000),
        "100 MB of weights in hex": (sources.hex_weights, 100 * MB),
    }
    for name in settings.chosen(inputs):
        generate, size = inputs[name]
        whole, tenth = generate(size), generate(size // 10)
        row: Row = {}
        for level in LEVELS:
            row[level], row[f"{level} peak"] = our_cost(settings, [whole], level, "--cpu", "native")
            row[f"{level} tenth"] = our_cost(settings, [tenth], level, "--cpu", "native").seconds
        yield name, row


OPTIMIZED = Ratio("Ratio", "-O2 peer", "-O2")
COLUMNS: list[Amount | Ratio] = [
    Amount("`-O0`", "-O0"),
    Ratio("Ratio", "-O0 peer", "-O0"),
    Amount("`-O2`", "-O2"),
    OPTIMIZED,
    Ratio("With no `--cpu`", "-O2 peer", "any cpu"),
    Amount("Peak MB", "-O2 peak", MB),
    Amount("Upstream's", "-O2 peer peak", MB),
]
CODE = Table("Code", code, COLUMNS)
WEIGHTS = Table("Weights", weights, COLUMNS)
SCALING = Table(
    "Input",
    scaling,
    [
        Amount("`-O0`", "-O0"),
        Ratio("Growth", "-O0", "-O0 tenth"),
        Amount("`-O2`", "-O2"),
        Ratio("Growth", "-O2", "-O2 tenth"),
        Amount("Peak MB", "-O2 peak", MB),
    ],
)


def race(settings: Settings, inputs: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, Row]]:
    for name in settings.chosen(inputs):
        texts = inputs[name]
        row = {"any cpu": our_cost(settings, texts).seconds}
        for level in LEVELS:
            row[level], row[f"{level} peak"] = our_cost(settings, texts, level, "--cpu", "native")
            row[f"{level} peer"], row[f"{level} peer peak"] = upstream_cost(texts, level)
        yield name, row


def our_cost(settings: Settings, texts: Sequence[str], *flags: str) -> Cost:
    with TemporaryDirectory() as scratch:
        files = written(texts, scratch)
        return cost([[settings.compiler, file, *flags, "-o", file.with_suffix(".o")] for file in files])


def upstream_cost(texts: Sequence[str], level: str) -> Cost:
    with TemporaryDirectory() as scratch:
        files = written(texts, scratch)
        return cost([command for file in files for command in upstream.commands(file, level, file.with_suffix(".o"))])


def written(texts: Sequence[str], folder: str) -> list[Path]:
    files = [Path(folder, f"{number}.mlir") for number in range(len(texts))]
    for file, text in zip(files, texts, strict=True):
        file.write_text(text)
    return files
