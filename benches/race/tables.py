"""Figures as Markdown."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from .settings import Settings

# Seconds or bytes, by what was measured.
Row = dict[str, float]
Figures = dict[str, Row]


@dataclass(frozen=True)
class Amount:
    """A column of one measurement, in multiples of `unit`."""

    title: str
    key: str
    unit: float = 1e-3

    def of(self, row: Row) -> float:
        return row[self.key] / self.unit


@dataclass(frozen=True)
class Ratio:
    """A column of one measurement over another."""

    title: str
    above: str
    below: str

    def of(self, row: Row) -> float:
        return row[self.above] / row[self.below]


@dataclass(frozen=True)
class Table:
    heading: str
    measure: Callable[[Settings], Iterable[tuple[str, Row]]]
    columns: Sequence[Amount | Ratio]

    def markdown(self, figures: Figures) -> str:
        lines = [[self.heading, *(column.title for column in self.columns)], ["---"] + ["--:"] * len(self.columns)]
        for name, row in figures.items():
            lines.append([name, *(rounded(column.of(row)) for column in self.columns)])
        lines.append(["**Geometric mean**", *(mean(column, figures) for column in self.columns)])
        return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def mean(column: Amount | Ratio, figures: Figures) -> str:
    if isinstance(column, Amount):
        return ""
    return f"**{rounded(geometric_mean(map(column.of, figures.values())))}**"


def rounded(number: float) -> str:
    decimals = 2 if number < 10 else 1 if number < 100 else 0
    return f"{number:,.{decimals}f}"


def rewrite(page: Path, tables: Mapping[str, str]) -> None:
    """Replaces the table that follows each one's command."""
    text = page.read_text()
    for name, table in tables.items():
        old = re.search(rf"^    python3 -m benches\.race {name}\n\n((?:\|.*\n)+)", text, re.MULTILINE)
        if not old:
            raise SystemExit(f"{page} has no table under the command for {name}")
        text = text[: old.start(1)] + table + text[old.end(1) :]
    page.write_text(text)
