"""Measures a table of docs/performance.md, prints it and saves its figures.

`export` first writes the models that `onnxruntime` and `xla` race. `page` puts the saved figures into the
page, and `chart` draws them.
"""

import argparse
import json
from pathlib import Path

from . import compiling, kernels, models
from .settings import ROOT, Settings
from .tables import Figures, rewrite

TABLES = {
    "onnxruntime": models.ONNXRUNTIME,
    "xla": models.XLA,
    "kernels": kernels.KERNELS,
    "code": compiling.CODE,
    "weights": compiling.WEIGHTS,
    "scaling": compiling.SCALING,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python3 -m benches.race", description=__doc__)
    parser.add_argument("command", choices=["export", *TABLES, "page", "chart"])
    parser.add_argument("--compiler", default=str(ROOT / "target/release/memrefc"), help="default: the release build")
    parser.add_argument("--models", metavar="DIR", type=Path, default=ROOT / "target/models", help="a folder a model")
    parser.add_argument("--figures", metavar="DIR", type=Path, default=ROOT / "target/figures", help="a file a table")
    parser.add_argument("--only", metavar="TEXT", default="", help="the rows whose names have this; nothing is saved")
    return parser.parse_args()


def measure(name: str, settings: Settings, folder: Path) -> None:
    figures = dict(TABLES[name].measure(settings))
    if not figures:
        raise SystemExit("nothing to measure: check --only, and `export` the models first")
    print(TABLES[name].markdown(figures), end="")
    if not settings.only:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.json").write_text(json.dumps(figures, indent=1))


def saved(folder: Path) -> dict[str, Figures]:
    return {name: json.loads((folder / f"{name}.json").read_text()) for name in TABLES}


def main() -> None:
    arguments = parse_arguments()
    settings = Settings(arguments.compiler, arguments.models, arguments.only)
    # The frameworks are imported late, so that the races against upstream need only NumPy.
    match arguments.command:
        case "export":
            from .export import export

            export(settings)
        case "chart":
            from .chart import draw

            draw(saved(arguments.figures), ROOT / "docs/performance.svg")
        case "page":
            tables = {name: TABLES[name].markdown(figures) for name, figures in saved(arguments.figures).items()}
            rewrite(ROOT / "docs/performance.md", tables)
        case name:
            measure(name, settings, arguments.figures)


if __name__ == "__main__":
    main()
