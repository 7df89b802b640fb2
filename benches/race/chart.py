"""Every ratio against each peer, as a dot on a logarithmic scale."""

from collections.abc import Mapping
from pathlib import Path
from statistics import geometric_mean

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.ticker import LogLocator

from . import compiling, kernels, models
from .tables import Figures, rounded

# The background is the reader's, so each has a contrast of about 4 on both white and black.
TEXT, WIN, LOSS = "#757c85", "#2f81d6", "#d4600f"
STYLE = {
    "font.size": 10.5,
    "text.color": TEXT,
    "axes.labelcolor": TEXT,
    "xtick.color": TEXT,
    "ytick.color": TEXT,
    # Text stays text, and the same figures give the same file.
    "svg.fonttype": "none",
    "svg.hashsalt": "memrefc",
}

RACES = [
    ("Models, one core\nagainst onnxruntime", "onnxruntime", models.ONE_CORE),
    ("Models, two cores\nagainst onnxruntime", "onnxruntime", models.TWO_CORES),
    ("JAX programs\nagainst XLA", "xla", models.ONE_CORE),
    ("Kernels\nagainst MLIR and clang -O3", "kernels", kernels.STRICT),
    ("Compiling\nagainst XLA", "xla", models.COMPILING),
    ("Compiling\nagainst MLIR and clang -O3", "code", compiling.OPTIMIZED),
]


def draw(tables: Mapping[str, Figures], file: Path) -> None:
    plt.style.use(STYLE)
    figure, axes = plt.subplots(figsize=(9, 4), layout="constrained")
    summaries = []
    for line, (_, table, column) in enumerate(RACES):
        ratios = [column.of(row) for row in tables[table].values()]
        heights = line + np.linspace(-0.22, 0.22, len(ratios))
        axes.scatter(ratios, heights, s=22, c=[WIN if ratio >= 1 else LOSS for ratio in ratios], linewidths=0)
        mean = geometric_mean(ratios)
        axes.vlines(mean, line - 0.36, line + 0.36, TEXT, linewidth=2.5)
        summaries.append(f"mean {rounded(mean)}\nworst {rounded(min(ratios))}")

    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=[1, 2, 5]))
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.minorticks_off()
    axes.set_xlabel("The peer's time over memrefc's. Blue dots are wins, orange ones losses, bars geometric means.")
    axes.axvline(1, color=TEXT, linewidth=1)
    axes.grid(axis="x", color=TEXT, alpha=0.2)
    axes.set_axisbelow(True)
    axes.invert_yaxis()
    axes.set_yticks(range(len(RACES)), [label for label, _, _ in RACES])
    right = axes.secondary_yaxis("right")
    right.set_yticks(range(len(RACES)), summaries)
    for side in [axes, right]:
        side.spines[:].set_visible(False)
        side.tick_params(length=0)
    figure.savefig(file, transparent=True, metadata={"Date": None, "Creator": None})
