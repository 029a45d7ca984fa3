"""A cell is one point of an experiment's grid; its runs differ only in partition and seed."""

from typing import NamedTuple

CLEAN = ("test", "dev")  # the test sets that no perturbation has touched
EXTERNAL = "external"  # the baseline of another tool's predictions


class Cell(NamedTuple):
    study: str
    dataset: str
    baseline: str
    head: str
    size: str
    test_set: str
    metric: str
    recipe: str
    encoder: str
    variant: str
    entity_share: str


CELL = list(Cell._fields)
METHOD = ["head", "baseline", "recipe", "variant"]
"""The axes that a comparison may cross. The others are the conditions that both sides share."""
CURVE = [*METHOD, "encoder", "entity_share"]
"""What a dataset's cells share along one learning curve."""
RIVALRY = ["entity_share", "recipe"]
"""Methods are ranked against each other where these and the size agree."""
