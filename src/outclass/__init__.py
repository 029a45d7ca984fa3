"""Compare decision layers for NLP tasks where most labels are "other" and examples are few."""

import logging
import warnings
from collections.abc import Iterable
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any

from outclass.advice import advising, as_keyword
from outclass.runtime.errors import InputError

if TYPE_CHECKING:
    from outclass.model.pipeline import Pipeline

__version__ = "0.1.0"
__all__ = ["InputError", "check_contract", "fit", "load"]


def fit(
    data: str | PathLike[str] | Iterable[Any],
    *,
    encoder: str | PathLike[str] | None = None,
    universum: str | int | None = None,
    unlabelled: str | PathLike[str] | Iterable[str] | None = None,
    head: str | None = None,
    baseline: str | None = None,
    study: str | None = None,
    dataset: str | None = None,
    variant: str | None = None,
    cores: int | None = None,
    with_test: bool = False,
    **reading: Any,
) -> "Pipeline":
    """Train a model as `outclass fit` does. It has `predict(texts)` and `save(folder)`.

    `data` is a file, several, a pandas frame, or records: dictionaries such as a JSON Lines file
    would have, or pairs of a text and its label. `unlabelled` is a file, a frame or some texts.
    Each flag that says how to read a file is a keyword, as in `columns={"text": "body"}`.
    Of an experiment file, `study`, `dataset` and `variant` choose a part. A test file is left out,
    unless `with_test` is set.
    """
    from outclass.datasets.splits import GUESSED
    from outclass.formats.overrides import as_name
    from outclass.formats.readers.memory import as_plain
    from outclass.model import fitting, summary
    from outclass.model.checks import warnings_for
    from outclass.model.pipeline import Pipeline
    from outclass.model.spec import as_sources, as_unlabelled
    from outclass.specify import specify
    from outclass.training.device import threads_limited

    log = logging.getLogger("outclass")
    wanted = {"study": study, "dataset": dataset, "baseline": baseline, "head": head}
    wanted |= {"variant": variant, "encoder": fspath(encoder) if encoder else None}
    with advising(as_keyword):
        sources, keywords = as_sources(data), {"universum": as_name(universum), **reading}
        spec = specify(sources, keywords, wanted, with_test, as_unlabelled(unlabelled))
        found, name = warnings_for(spec), spec.info.universum
        if GUESSED in spec.info.summary:  # A program has no other way to see the guess.
            remedy = f"to confirm it, add universum={name!r}"
            found.append(f"the Universum is {name}, {GUESSED} ({remedy})")
        for warning in found:
            warnings.warn(warning, stacklevel=2)
        log.info(summary.describe_method(spec))
        with threads_limited(cores):
            model, validation = fitting.fit(spec)
        log.info(summary.describe_validation(validation, spec.info, quotes=False))
    if not isinstance(universum, str | None):
        model.label_values = {**model.label_values, name: as_plain(universum)}
    return Pipeline(model)


def load(path: str | PathLike[str], trust_plugins: bool = False) -> "Pipeline":
    """Open a model that `outclass fit` saved, or its ONNX export. `predict(texts)` labels text.

    A model made with a plug-in carries that code, which runs only with `trust_plugins`.
    """
    from outclass.model.pipeline import Pipeline

    with advising(as_keyword):
        return Pipeline.open(Path(path), trust_plugins)


def check_contract(baseline: str, head: str) -> None:
    """Raise AssertionError unless the pair overfits, ignores batching, and survives saving."""
    from outclass.training import contract

    contract.check_contract(baseline, head)
