"""Perturbed test sets, made by TextFlint or by a built-in engine."""

from outclass.robustness.choice import Perturbation, Robustness, choose
from outclass.robustness.environment import build_environment, environment_stamp
from outclass.robustness.perturbing import Perturbed, perturb

__all__ = [
    "Perturbation",
    "Perturbed",
    "Robustness",
    "build_environment",
    "choose",
    "environment_stamp",
    "perturb",
]
