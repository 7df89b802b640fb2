"""Writes the models that are raced. Their files take 2.3 GB, and some weights come from Hugging Face."""

import torch

from ..settings import Settings
from .networks import NETWORKS
from .programs import PROGRAMS


def export(settings: Settings) -> None:
    """Models that are there already are kept."""
    builders = {f"net-{build.__name__}".replace("_", "-"): build for build in NETWORKS}
    builders |= {f"jax-{build.__name__}".replace("_", "-"): build for build in PROGRAMS}
    for name in settings.chosen(builders):
        if not (settings.models / name / "about.json").exists():
            torch.manual_seed(0)
            builders[name]().write(settings.models / name)
