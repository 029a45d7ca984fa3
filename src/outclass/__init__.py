"""Compare decision layers for NLP tasks where most labels are "other" and examples are few."""

from collections.abc import Iterable
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any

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
    cores: int | None = None,
    with_test: bool = False,
    **reading: Any,
) -> "Pipeline":
    """Train a model as `outclass fit` does. It has `predict(texts)` and `save(folder)`.

    `data` is a file, several, a pandas frame, or records: dictionaries such as a JSON Lines file
    would have, or pairs of a text and its label. `unlabelled` is a file, a frame or some texts.
    Each flag that says how to read a file is a keyword, as in `columns={"text": "body"}`.
    An experiment's test file is left out, unless `with_test` is set.
    """
    from outclass.model import fitting

    wanted = {"head": head, "baseline": baseline, "encoder": fspath(encoder) if encoder else None}
    overrides = {"universum": universum, **reading}
    return fitting.fit(data, wanted, overrides, unlabelled, cores, with_test)


def load(path: str | PathLike[str], trust_plugins: bool = False) -> "Pipeline":
    """A model that `outclass fit` saved, or its ONNX export. `predict(texts)` labels raw text.

    A model made with a plug-in carries that code, which runs only with `trust_plugins`.
    """
    from outclass.model.pipeline import Pipeline

    return Pipeline.open(Path(path), trust_plugins)


def check_contract(baseline: str, head: str) -> None:
    """Raise AssertionError unless the pair overfits, ignores batching, and survives saving."""
    from outclass.training import contract

    contract.check_contract(baseline, head)
