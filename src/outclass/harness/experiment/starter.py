"""A first experiment for a user's own files."""

import json
import math
import os
import re
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from outclass.datasets.spec import DatasetInfo, DatasetOptions, describe_dataset, load_dataset
from outclass.encoders.pretrained import DEFAULT_ENCODER, identify
from outclass.files import scratch_folder
from outclass.harness.experiment.grid import read_plan
from outclass.harness.experiment.plan import Plan
from outclass.harness.experiment.power import design_warnings
from outclass.harness.experiment.yaml_file import experiments_in, explain
from outclass.harness.runs.layout import DOWNLOADS, REPORTS
from outclass.methods.registry import baseline_spec, head_spec
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import NO_UNIVERSUM
from outclass.settings import listed


class Defaults(NamedTuple):
    encoder: str
    baseline: str
    heads: tuple[str, ...]  # the one to use, and then those that `init` compares it with


_RIVALS = ("softmax", "ova-auc", "coolu")
# What links two texts or two spans is not in frozen vectors, so with enough examples, or for pairs
# with any number, an encoder that learns does better.
_MOST_FROZEN_SPANS = 500  # sentences
_SPLIT_NAMES = {
    "train": r"train(ing)?",
    "dev": r"dev(el(op(ment)?)?)?|val(id(ation)?)?|testa",
    "test": r"test(ing|b)?",
}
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
    """By the files' names if they say so, and otherwise in order: train, [dev,] test."""
    if not 1 <= len(files) <= 3:
        raise InputError("name one file, or a training and a test file, with a dev file between.")
    order = [["train"], ["train", "test"], ["train", "dev", "test"]][len(files) - 1]
    named = {}
    for file in files if len(files) > 1 else ():
        if (split := _split_named(file)) and split not in named:
            named[split] = file
    rest = [file for file in files if file not in named.values()]
    assigned = named | dict(
        zip((split for split in order if split not in named), rest, strict=False)
    )
    if "train" not in assigned:
        raise InputError("none of these looks like a training file. Name that one first.")
    return {split: assigned[split] for split in _SPLIT_NAMES if split in assigned}


def _split_named(file: Path) -> str | None:
    hints = [
        split
        for split, pattern in _SPLIT_NAMES.items()
        if re.search(rf"(?<![a-z])({pattern})(set)?(?![a-z])", file.name.lower())
    ]
    return hints[-1] if hints else None


def starter(
    files: Mapping[str, Path | Sequence[Path]],
    folder: Path | None,
    overrides: Mapping[str, Any],
    encoder: str | None = None,
    only: tuple[str | None, str | None] | None = None,
) -> tuple[str, DatasetInfo]:
    """The text of an experiment file that is to lie in `folder`, or with None, anywhere.

    With `only`, a baseline and a head that may each be left to us, it has that one method.
    """
    name = _name(listed(files["train"])[0], _taken_names(folder) if folder else set())
    try:
        given = DatasetOptions.model_validate({**files, **overrides})
    except ValidationError as invalid:
        raise InputError(explain(invalid)[0]) from None
    info = describe_dataset(name, given)
    options = {key: _as_written(getattr(given, key), folder) for key in (*files, *overrides)}
    lines = [
        f"    {key}: {json.dumps(value, ensure_ascii=False)}" for key, value in options.items()
    ]
    if info.universum == NO_UNIVERSUM:
        lines.append('    # universum: other  # a label for "none of these"; it needs no examples')
    elif not info.task.finds and "universum" not in overrides and not only:
        lines.append(
            f'    universum: {json.dumps(info.universum, ensure_ascii=False)}  # the "other" label'
        )
    tested = info.sentences["test"] > 0
    half = info.sentences["train"] * (5 if tested else 4) // 10
    sizes = [str(half), "all"] if half >= 10 and not only else ["all"]
    task = info.task
    method = Defaults(task.encoder, task.baseline, tuple(dict.fromkeys((task.head, *_RIVALS))))
    is_large = task.marks_spans and info.sentences["train"] > _MOST_FROZEN_SPANS
    if is_large or any(one.second for one in load_dataset(name, given, DOWNLOADS).splits["train"]):
        method = Defaults(DEFAULT_ENCODER, task.fine_tuned_baseline, _RIVALS)
    method = _as_asked(method, *only) if only else method
    if encoder and Path(encoder).is_dir():
        encoder = os.path.join(".", _reference(Path(encoder).resolve(), folder))  # noqa: PTH118
    text = _TEMPLATE.format(
        name=json.dumps(name) if name.lower() == "null" else name,
        encoder=json.dumps(encoder, ensure_ascii=False) if encoder else method.encoder,
        summary=f"{info.task}, {sum(info.sentences.values()):,} sentences",
        options="\n".join(lines),
        baseline=method.baseline,
        heads=", ".join(method.heads),
        reference=method.heads[0],
        freeze=json.dumps(baseline_spec(method.baseline).gives_vectors),
        decoder=task.decoder,
        sizes=", ".join(sizes),
        repeats=_enough_repeats(len(method.heads), len(sizes), tested),
    )
    return text, info


def _as_asked(method: Defaults, baseline: str | None, head: str | None) -> Defaults:
    """A baseline that is fine-tuned gets the small encoder, on which that takes minutes."""
    if baseline and not baseline_spec(baseline).gives_vectors:
        method = Defaults(DEFAULT_ENCODER, baseline, _RIVALS)
    head = head_spec(head or method.heads[0]).name
    return Defaults(method.encoder, baseline or method.baseline, (head,))


def _enough_repeats(heads: int, sizes: int, tested: bool) -> str:
    """The fewest with which `plan` has no warning about the comparisons."""
    if tested:
        enough = (n for n in count(5) if not design_warnings(n, (heads - 1) * sizes, "t"))
        return _PARTITIONS.format(next(enough))
    comparisons = math.comb(heads, 2) * sizes  # under cross-validation, each head meets every other
    return _FOLDS.format(
        next(n for n in count(1) if not design_warnings(5 * n, comparisons, "t", 5))
    )


def encoder_name(encoder: str) -> str:
    """As the tables name an encoder that is given on the command line."""
    return identify(str(Path(encoder).resolve()) if Path(encoder).is_dir() else encoder).name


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


def _as_written(value: Any, folder: Path | None) -> Any:
    if isinstance(value, list):
        return [_as_written(item, folder) for item in value]
    return _reference(value, folder) if isinstance(value, Path) else value


def _reference(path: Path, folder: Path | None) -> str:
    # The system reads ".." after it has followed links, so both folders must be real ones.
    real = path.parent.resolve() / path.name
    return os.path.relpath(real, folder.resolve()) if folder else str(real)


def starter_plan(
    files: Path | Sequence[Path],
    head: str | None,
    baseline: str | None,
    encoder: str | None,
    overrides: Mapping[str, Any],
) -> Plan:
    """The plan of one method on these files, with nothing left on disk.

    Beside others, a file that is named as a test file is one, and so is not learnt from.
    """
    files = listed(files)
    tests = [file for file in files if _split_named(file) == "test"]
    train = [file for file in files if file not in tests]
    if len(tests) > 1 and train:
        raise InputError("several of these are named as test files. Name only those to learn from.")
    splits: dict[str, Any] = (
        {"train": train, "test": tests[0]} if train and tests else {"train": files}
    )
    file = files[0]
    text, _ = starter(splits, None, overrides, encoder, (baseline, head))
    with scratch_folder() as scratch:
        (path := scratch / "experiment.yaml").write_text(text, "utf-8")
        try:
            return read_plan(path)
        except InputError as error:  # the user has never seen that file
            raise InputError(
                re.sub(rf"^{re.escape(str(path))}:\d+: \S+: ", "", str(error)), file
            ) from None
