"""Decides what `fit` trains, for the command and the function alike."""

from collections.abc import Mapping, Sequence
from typing import Any

from outclass.formats import Source
from outclass.model.spec import FitSpec, holds_examples, spec_from_examples, with_unlabelled


def specify(
    sources: Sequence[Source],
    keywords: Mapping[str, Any],
    wanted: Mapping[str, str | None],
    with_test: bool = False,
    unlabelled: Source | None = None,
) -> FitSpec:
    """Choose the data and the method. Only an experiment file makes this load the harness."""
    if all(map(holds_examples, sources)):
        spec = spec_from_examples(sources, keywords, wanted, with_test)
    else:
        from outclass.harness.workflow.selection import spec_from_experiment

        spec = spec_from_experiment(sources, keywords, wanted, with_test)
    return spec if unlabelled is None else with_unlabelled(spec, unlabelled)
