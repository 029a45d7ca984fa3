"""A first experiment for a user's own files."""

import json
import os
import re
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory

from outclass.data.datasets import DatasetInfo, DatasetOptions, describe_dataset
from outclass.errors import InputError
from outclass.experiment.grid import read_plan
from outclass.experiment.plan import Plan
from outclass.experiment.yaml_file import experiments_in
from outclass.runs.layout import REPORTS
from outclass.runs.pretrained import DEFAULT_ENCODER

_BASELINES = {
    "ner": "tagger",
    "relation": "entity-marker",
    "aspect": "classifier",
    "text": "classifier",
}
_SPLIT_NAMES = {
    "train": r"train(ing)?",
    "dev": r"dev(el(op(ment)?)?)?|val(id(ation)?)?|testa",
    "test": r"test(ing|b)?",
}
_TEMPLATE = """\
# `outclass plan` shows what this costs, and `outclass run` writes reports/{name}/index.html.
name: {name}
encoder: {encoder}  # any Hugging Face encoder, or a folder

datasets:
  {name}:  # {summary}
{options}

studies:
  heads:
    datasets: [{name}]
    baselines: [{baseline}]
    heads: [{heads}]  # `outclass list` shows more
    # Training sentences. The smaller size shows whether more data is likely to help.
    sizes: [{sizes}]
{repeats}
"""
_FOLDS = """\
    # There is no test file, so each fold is tested in turn.
    folds: 5
    repeats: 1  # more rounds of folds give narrower intervals"""
_PARTITIONS = "    partitions: 5  # paired runs behind each mean"


def assign_splits(files: Sequence[Path]) -> dict[str, Path]:
    """By the files' names if they say so, and otherwise in order: train, [dev,] test."""
    if not 1 <= len(files) <= 3:
        raise InputError("name one file, or a training and a test file, with a dev file between.")
    order = [["train"], ["train", "test"], ["train", "dev", "test"]][len(files) - 1]
    named = {}
    for file in files if len(files) > 1 else ():
        hints = [
            s
            for s, pattern in _SPLIT_NAMES.items()
            if re.search(rf"(?<![a-z])({pattern})(set)?(?![a-z])", file.name.lower())
        ]
        if hints and hints[-1] not in named:
            named[hints[-1]] = file
    rest = [file for file in files if file not in named.values()]
    assigned = named | dict(
        zip((split for split in order if split not in named), rest, strict=False)
    )
    if "train" not in assigned:
        raise InputError("none of these looks like a training file. Name that one first.")
    return {split: assigned[split] for split in _SPLIT_NAMES if split in assigned}


def starter(
    files: Mapping[str, Path],
    folder: Path | None,
    overrides: Mapping[str, str],
    head: str | None = None,
    baseline: str | None = None,
) -> tuple[str, DatasetInfo]:
    """The text of an experiment file that is to lie in `folder`, or with None, anywhere."""
    name = _name(files["train"], _taken_names(folder) if folder else set())
    given = DatasetOptions.model_validate({**files, **overrides})
    info = describe_dataset(name, given)
    options = {
        key: _reference(path, folder) if isinstance(path := getattr(given, key), Path) else value
        for key, value in {**files, **overrides}.items()
    }
    lines = [
        f"    {key}: {json.dumps(value, ensure_ascii=False)}" for key, value in options.items()
    ]
    if info.task != "ner" and "universum" not in overrides:
        lines.append(
            f'    universum: {json.dumps(info.universum, ensure_ascii=False)}  # the "other" label'
        )
    tested = info.sentences["test"] > 0
    half = info.sentences["train"] * (5 if tested else 4) // 10
    text = _TEMPLATE.format(
        name=json.dumps(name) if name.lower() == "null" else name,
        encoder=DEFAULT_ENCODER,
        summary=f"{info.task}, {sum(info.sentences.values()):,} sentences",
        options="\n".join(lines),
        baseline=baseline or _BASELINES[info.task],
        heads=head or ("softmax, crf, " if info.task == "ner" else "softmax, ") + "ova-auc, coolu",
        sizes=f"{half}, all" if half >= 10 else "all",
        repeats=_PARTITIONS if tested else _FOLDS,
    )
    return text, info


def _name(train: Path, taken: Collection[str]) -> str:
    """A name that no other experiment has, since it also names the report's folder."""

    def safe(text: str) -> str:
        return re.sub(r"[^A-Za-z0-9._-]+", "-", text)[:60].strip("._-") or "data"

    own = safe(re.sub(r"[._ -]train$", "", train.stem))
    with_folder = safe(f"{train.parent.name}-{own}")
    first = with_folder if re.fullmatch(_SPLIT_NAMES["train"], own.lower()) else own
    names = chain((first, with_folder), (f"{first}-{number}" for number in count(2)))
    return next(name for name in names if name.lower() not in taken)


def _taken_names(folder: Path) -> set[str]:
    """Of the reports and experiment files in and just below `folder` and the working folder."""
    places = (folder, Path())
    reports = [report.name for place in places for report in (place / REPORTS).glob("*")]
    return {name.lower() for name in (*reports, *experiments_in(*places))}


def _reference(path: Path, folder: Path | None) -> str:
    # The system reads ".." after it has followed links, so both folders must be real ones.
    real = path.parent.resolve() / path.name
    return os.path.relpath(real, folder.resolve()) if folder else str(real)


def starter_plan(file: Path, head: str | None, baseline: str | None) -> Plan:
    """The plan that `init` would give this file, with nothing left on disk."""
    with TemporaryDirectory() as scratch:
        path = Path(scratch) / "experiment.yaml"
        path.write_text(starter({"train": file}, None, {}, head, baseline)[0], "utf-8")
        return read_plan(path)
