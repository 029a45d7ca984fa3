"""The corpora that an experiment can name: public ones by their pins, and the packaged samples."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from outclass.runtime.errors import InputError, suggest
from outclass.runtime.sentences import AspectLayer, Metric
from outclass.runtime.tasks import TASKS, Task

PACKAGE_DATA = Path(__file__).parent


@dataclass(frozen=True)
class CorpusFile:
    """A path in the corpus's repository or, for a sample, under `PACKAGE_DATA`."""

    path: str
    sha256: str = ""
    place: str = ""  # under OUTCLASS_DATA, if not <corpus>/<file name>


@dataclass(frozen=True)
class Corpus:
    name: str
    description: str
    task: Task
    format: str
    metric: Metric
    universum: str
    sentences: Mapping[str, int]  # by split, after any hold-out
    terms: str
    credit: str
    files: Mapping[str, CorpusFile]
    targets: int = 0  # labels other than the Universum; the samples are counted when read
    repository: str = ""
    commit: str = ""
    aspects: AspectLayer | None = None
    restricted: bool = False  # the user must accept its terms, and reports never quote it
    demonstration: bool = False  # a packaged sample
    parent: str = ""  # the corpus of which this one is a published split
    parsed: bool = False  # it is all of its parent, with dependency parses
    samples: int = 1  # how many training samples were published
    escapes: Mapping[str, str] = field(default_factory=dict)  # words as the parent spells them


@cache
def catalogue() -> Mapping[str, Corpus]:
    entries = tomllib.loads((PACKAGE_DATA / "catalogue.toml").read_text(encoding="utf-8"))
    corpora = {}
    for name, entry in entries.items():
        files = {split: CorpusFile(**file) for split, file in entry.pop("files").items()}
        corpora[name] = Corpus(name=name, task=TASKS[entry.pop("task")], files=files, **entry)
    return corpora


def find_corpus(name: str) -> Corpus:
    if name not in catalogue():
        raise InputError(
            f"the catalogue has no corpus '{name}'. {suggest(name, catalogue())} "
            "For your own files, set 'train'."
        )
    return catalogue()[name]
