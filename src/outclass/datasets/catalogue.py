"""The corpora that an experiment can name: public ones by their pins, and the packaged samples."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from outclass.runtime.errors import InputError, suggest
from outclass.runtime.sentences import AspectLayer, Metric
from outclass.runtime.tasks import TASKS, Task

PACKAGE_DATA = Path(__file__).parents[1] / "data"


@dataclass(frozen=True)
class PinnedFile:
    """A file at one commit of a public repository or, for a sample, under `PACKAGE_DATA`."""

    repository: str
    commit: str
    path: str
    place: Path  # It lies here under OUTCLASS_DATA, or under the folder of downloads.
    sha256: str = ""
    setting: str = "'train' and 'test'"  # Here an experiment names a file of the user's instead.


@dataclass(frozen=True)
class Corpus:
    name: str
    description: str
    task: Task
    format: str
    metric: Metric
    universum: str
    sentences: Mapping[str, int]  # These are counted by split, after any hold-out.
    terms: str
    credit: str
    files: Mapping[str, PinnedFile]
    targets: int = 0  # So many labels are not the Universum. A sample's are counted when read.
    aspects: AspectLayer | None = None
    restricted: bool = False  # The user must accept its terms, and reports never quote it.
    demonstration: bool = False  # It is a packaged sample.
    parent: str = ""  # It is a published split of this corpus.
    parsed: bool = False  # It is all of its parent, with dependency parses.
    samples: int = 1  # So many training samples were published.
    escapes: Mapping[str, str] = field(default_factory=dict)  # The parent spells these words so.


@cache
def catalogue() -> Mapping[str, Corpus]:
    entries = tomllib.loads((PACKAGE_DATA / "catalogue.toml").read_text(encoding="utf-8"))
    corpora = {}
    for name, entry in entries.items():
        source, files = (entry.pop("repository", ""), entry.pop("commit", "")), {}
        for split, file in entry.pop("files").items():
            place = Path(file.pop("place", None) or Path(name, Path(file["path"]).name))
            files[split] = PinnedFile(*source, place=place, **file)
        corpora[name] = Corpus(name=name, task=TASKS[entry.pop("task")], files=files, **entry)
    return corpora


def find_corpus(name: str) -> Corpus:
    if name not in catalogue():
        raise InputError(
            f"the catalogue has no corpus '{name}'. {suggest(name, catalogue())} "
            "For your own files, set 'train'."
        )
    return catalogue()[name]
