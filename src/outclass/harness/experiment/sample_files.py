"""Writes an experiment's training samples and test sentences for other tools."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from outclass.files import digest, file_sha256, read_json, write_json
from outclass.formats.writing import as_file
from outclass.harness.experiment.other_tools import assignments
from outclass.harness.experiment.plan import Plan
from outclass.harness.experiment.samples import Sampler
from outclass.harness.runs.inputs import RunData
from outclass.harness.runs.records import Records
from outclass.runtime.sentences import Sentence

INDEX = "index.csv"
_CHECKSUMS = ".written.json"


def write_samples(plan: Plan, folder: Path) -> int:
    """Fill a new folder, and count the samples. If there are none, `plan.skipped` says why."""
    folder.mkdir()
    rows = [
        row
        for name, study in plan.experiment.studies.items()
        for dataset in study.datasets
        if dataset in plan.datasets
        for row in _write_study(Sampler(plan, name, dataset), folder)
    ]
    with (folder / INDEX).open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, [*rows[0]] if rows else [], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    if not all(info.quotable for info in plan.datasets.values()):
        (folder / ".gitignore").write_text("*\n")  # A corpus's terms restrict its text.
    write_json(folder / _CHECKSUMS, _checksums(folder))
    return len(rows)


def _write_study(sampler: Sampler, folder: Path) -> Iterator[dict[str, Any]]:
    """Yield the rows of the index. Samples with the same test or dev sentences share a file."""
    info, dataset, shared = sampler.info, sampler.plan.load(sampler.info.name), {}
    assert dataset, "the plan may download"

    def write(part: str, name: str, sentences: Sequence[Sentence]) -> str:
        suffix, text = as_file(sentences, info.task)
        path = Path(part, f"{name or f'{info.name}-{digest(text)[:6]}'}{suffix}")
        (folder / part).mkdir(exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8", newline="")
        return path.as_posix()

    for name, sample, spec in assignments(sampler, sampler.samples(Records())):
        data = RunData(dataset, spec)
        if (pool := sampler.pool(spec.partition)) not in shared:
            dev = write("dev", "", data.sentences(sampler.dev)) if sampler.dev else ""
            shared[pool] = {"dev": dev, "test": write("test", "", data.gold(sampler.clean))}
        yield {
            "name": name,
            "study": sampler.name,
            "dataset": info.name,
            "task": info.task.name,
            "size": sample.size,
            "entity_share": sample.entity_share,
            "partition": spec.partition,
            "sentences": len(data.sample),
            "train": write("train", name, data.sample),
        } | shared[pool]


def holds_only_samples(folder: Path) -> bool:
    """Tell whether every file in the folder is as `write_samples` left it."""
    with suppress(OSError, ValueError, AttributeError):
        return _checksums(folder).items() <= read_json(folder / _CHECKSUMS).items()
    return False


def _checksums(folder: Path) -> dict[str, str]:
    paths = (path for path in folder.rglob("*") if path != folder / _CHECKSUMS)
    return {
        path.relative_to(folder).as_posix(): file_sha256(path) if path.is_file() else ""
        for path in sorted(paths)
    }
