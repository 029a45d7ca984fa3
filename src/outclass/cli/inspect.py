"""`outclass inspect` shows what outclass reads in labelled files."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from outclass.cli.arguments import AsJson, read_options, reads_files, require_task
from outclass.cli.terminal import show_files
from outclass.formats import Reading, read_alike
from outclass.runtime.errors import InputError

# The number of files tells their splits.
_SPLITS = {1: ("train",), 2: ("train", "test"), 3: ("train", "dev", "test")}


@reads_files
def inspect(
    files: Annotated[
        list[Path],
        typer.Argument(
            help="A labelled file, or those of train, dev if any, and test.", metavar="FILE..."
        ),
    ],
    as_json: AsJson = False,
    **flags: Any,
) -> None:
    """Show each file's task, format, size and labels, and anything doubtful in or between them."""
    if len(files) not in _SPLITS:
        raise InputError("name at most three files: train, dev and test.")
    options = read_options(**flags)
    paths = dict(zip(_SPLITS[len(files)], files, strict=True))
    readings = read_alike(paths, options)
    require_task(readings["train"], paths["train"])
    splits = {split: _summarise(reading) for split, reading in readings.items()}
    result, task = splits["train"], readings["train"].task
    if len(files) > 1:
        from outclass.datasets.splits import overlaps, unseen_labels  # One file needs no NumPy.

        sentences = {split: reading.labelled for split, reading in readings.items()}
        warnings = [f"{split}: {w}" for split in splits for w in splits[split]["warnings"]]
        warnings += [*overlaps(sentences), *unseen_labels(sentences, task)]
        named = {split: {"file": str(paths[split]), **splits[split]} for split in splits}
        result = {"task": task.name, "splits": named, "warnings": warnings}
    if as_json:
        typer.echo(json.dumps(result, indent=1))
    else:
        show_files(result)


def _summarise(reading: Reading) -> dict[str, Any]:
    labels = Counter(a.label for sentence in reading.sentences for a in sentence.annotations)
    details = {"scheme": reading.scheme, "aspects": reading.aspects, **reading.details}
    return {
        "task": reading.task.name,
        "format": reading.format,
        **{name: value for name, value in details.items() if value},
        "sentences": len(reading.sentences),
        **_label_sets(reading),
        "tokens": sum(len(sentence.words) + len(sentence.second) for sentence in reading.sentences),
        "labels": dict(sorted(labels.items(), key=lambda item: (-item[1], item[0]))),
        "warnings": reading.warnings_for_learning,
    }


def _label_sets(reading: Reading) -> dict[str, int]:
    if not reading.task.multi_label:
        return {}
    sizes = Counter(min(len(sentence.annotations), 2) for sentence in reading.sentences)
    return {"no_label": sizes[0], "several": sizes[2]}
