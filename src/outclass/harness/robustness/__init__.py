"""Perturbed test sets, made by TextFlint or by a built-in engine."""

from outclass.harness.robustness.choice import Perturbation, Robustness, choose
from outclass.harness.robustness.environment import build_environment, environment_stamp
from outclass.harness.robustness.perturbing import Perturbed, perturb

__all__ = [
    "Perturbation",
    "Perturbed",
    "Robustness",
    "build_environment",
    "choose",
    "environment_stamp",
    "perturb",
]
