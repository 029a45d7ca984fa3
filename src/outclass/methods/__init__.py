"""Descriptions of the baselines and heads. They import no torch, so planning starts at once."""

from outclass.methods.registry import register
from outclass.methods.spec import BaselineSpec, HeadSpec, Recipe
from outclass.settings import Settings

__all__ = ["BaselineSpec", "HeadSpec", "Recipe", "Settings", "register"]
