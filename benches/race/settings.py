"""What every race is given."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KERNEL_FILES = {file.stem: file for file in sorted(ROOT.glob("benches/kernels/*.mlir"))}

Command = list[str | Path]


@dataclass(frozen=True)
class Settings:
    compiler: str
    models: Path
    only: str

    def chosen(self, names: Iterable[str]) -> Iterator[str]:
        """Prints each name when its turn comes, so that a failure follows the name of what failed."""
        for name in names:
            if self.only in name:
                print(name, file=sys.stderr)
                yield name
