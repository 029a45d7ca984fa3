"""Writes a first experiment for a user's own files."""

import json
import math
import os
import re
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import Any

from outclass.advice import advising
from outclass.datasets.dataset import Dataset
from outclass.datasets.spec import DatasetOptions, load_dataset
from outclass.harness.experiment.finding import experiments_in
from outclass.harness.experiment.power import design_warnings
from outclass.harness.experiment.yaml_file import as_key
from outclass.harness.runs.layout import DOWNLOADS, REPORTS
from outclass.model.defaults import Defaults, defaults_for
from outclass.model.spec import SPLIT_NAMES, split_named
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import NO_UNIVERSUM

_quoted = partial(json.dumps, ensure_ascii=False)
_TEMPLATE = """\
# `outclass plan` shows what this costs, and `outclass run` writes reports/{name}/index.html.
name: {name}
encoder: {encoder}  # any Hugging Face encoder, or a folder
quotes: false  # true puts your sentences into the report

datasets:
  {name}:  # {summary}
{options}

studies:
  heads:
    datasets: [{name}]
    baselines: [{baseline}]
    heads: [{heads}]  # `outclass list` shows more
    reference: {reference}
    # A frozen encoder does not learn, so a run takes seconds. Fine-tuning takes minutes.
    training: {{freeze: {freeze}}}
    decoder: {decoder}
    # Training sentences. The smaller size shows whether more data is likely to help.
    sizes: [{sizes}]
{repeats}
"""
_FOLDS = """\
    # There is no test file, so each fold is tested in turn.
    folds: 5
    repeats: {}  # more rounds of folds give narrower intervals"""
_PARTITIONS = "    partitions: {}  # paired runs behind each mean"


def assign_splits(files: Sequence[Path]) -> dict[str, Path]:
    """Give each file its split, by its name or else in the order train, [dev,] test."""
    if not 1 <= len(files) <= 3:
        raise InputError("name one file, or a training and a test file, with a dev file between.")
    order = [["train"], ["train", "test"], ["train", "dev", "test"]][len(files) - 1]
    named = {split_named(file): file for file in reversed(files) if len(files) > 1}
    assigned = {split: file for split, file in named.items() if split}
    rest = [file for file in files if file not in assigned.values()]
    assigned |= zip([split for split in order if split not in assigned], rest, strict=False)
    if "train" not in assigned:
        raise InputError("none of these looks like a training file. Name that one first.")
    return {split: assigned[split] for split in SPLIT_NAMES if split in assigned}


def starter(
    files: Mapping[str, Path], folder: Path, overrides: Mapping[str, Any], encoder: str | None
) -> tuple[str, Dataset, Defaults]:
    """Give the text of an experiment that is to lie in `folder`, with its data and its method."""
    name = _name(files["train"], _taken_names(folder))
    with advising(as_key):
        given = DatasetOptions.checked({**files, **overrides})
    dataset = load_dataset(name, given, DOWNLOADS)
    options = {key: _as_written(getattr(given, key), folder) for key in (*files, *overrides)}
    lines = [f"    {key}: {_quoted(value)}" for key, value in options.items()]
    if dataset.universum == NO_UNIVERSUM:
        lines.append('    # universum: other  # a label for "none of these"; it needs no examples')
    elif not dataset.task.finds and "universum" not in overrides:
        lines.append(f'    universum: {_quoted(dataset.universum)}  # the "other" label')
    is_tested, default = bool(dataset.splits["test"]), defaults_for(dataset, None, encoder)
    half = len(dataset.splits["train"]) * (5 if is_tested else 4) // 10
    sizes = [str(half), "all"] if half >= 10 else ["all"]
    if encoder and Path(encoder).is_dir():
        encoder = os.path.join(".", _as_written(Path(encoder).resolve(), folder))  # noqa: PTH118
    text = _TEMPLATE.format(
        name=_quoted(name) if name.lower() == "null" else name,
        encoder=_quoted(encoder) if encoder else default.encoder,
        summary=f"{dataset.task}, {sum(map(len, dataset.splits.values())):,} sentences",
        options="\n".join(lines),
        baseline=default.baseline,
        heads=", ".join(default.heads),
        reference=default.heads[0],
        freeze=_quoted(default.freeze),
        decoder=dataset.task.decoder,
        sizes=", ".join(sizes),
        repeats=_enough_repeats(len(default.heads), len(sizes), is_tested),
    )
    return text, dataset, default


def _enough_repeats(heads: int, sizes: int, tested: bool) -> str:
    """Find the fewest repeats with which `plan` has no warning about the comparisons."""
    if tested:
        enough = (n for n in count(5) if not design_warnings(n, (heads - 1) * sizes, "t"))
        return _PARTITIONS.format(next(enough))
    comparisons = math.comb(heads, 2) * sizes  # In cross-validation, each head meets every other.
    return _FOLDS.format(
        next(n for n in count(1) if not design_warnings(5 * n, comparisons, "t", 5))
    )


def _name(train: Path, taken: Collection[str]) -> str:
    """Choose a name that no other experiment has, since it also names the report's folder."""

    def safe(text: str) -> str:
        return re.sub(r"[^A-Za-z0-9._-]+", "-", text)[:60].strip("._-") or "data"

    own = safe(re.sub(r"[._ -]train$", "", train.stem))
    with_folder = safe(f"{train.parent.name}-{own}")
    first = with_folder if re.fullmatch(SPLIT_NAMES["train"], own.lower()) else own
    names = chain((first, with_folder), (f"{first}-{number}" for number in count(2)))
    return next(name for name in names if name.lower() not in taken)


def _taken_names(folder: Path) -> set[str]:
    """Name the reports and experiments in and just below `folder` and the working folder."""
    places = (folder, Path())
    reports = [report.name for place in places for report in (place / REPORTS).glob("*")]
    return {name.lower() for name in (*reports, *experiments_in(*places))}


def _as_written(value: Any, folder: Path) -> Any:
    """Write a path as the way to it from the experiment's folder."""
    if isinstance(value, list):
        return [_as_written(item, folder) for item in value]
    if not isinstance(value, Path):
        return value
    # The system reads ".." after it has followed links, so both folders must be real ones.
    return os.path.relpath(value.parent.resolve() / value.name, folder.resolve())
