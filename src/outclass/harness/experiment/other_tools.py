"""Names the samples that another tool is given, and adds its predictions to a study as runs."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from outclass.files import digest, text_sha256
from outclass.harness.experiment.cell import EXTERNAL, Cell
from outclass.harness.experiment.plan import Entry
from outclass.harness.experiment.samples import Sample, Sampler, copies_in_key
from outclass.harness.experiment.schema import External
from outclass.harness.runs.kinds import ImportedRun, RunSpec
from outclass.methods.setup import Method, Setup
from outclass.methods.training import Training
from outclass.runtime.errors import InputError


class Assignment(NamedTuple):
    """Names one training sample and the sentences that a model of it is scored on."""

    name: str
    sample: Sample
    spec: RunSpec


def assignments(sampler: Sampler, samples: Sequence[Sample]) -> Iterator[Assignment]:
    """Yield each partition of each sample under its name.

    A name ends in a digest, so that predictions for other data are never taken for these.
    """
    for sample in samples:
        for partition in sample.partitions:
            spec = sampler.spec(sample, _setup("")).model_copy(update={"partition": partition})
            size = sample.size if sample.shots else f"n{sample.size}"
            share = f"-share{sample.entity_share}" if sample.entity_share else ""
            drawn = spec.model_dump(exclude={"setup"}, exclude_none=True)
            ending = digest([drawn, sampler.clean.key])[:6]
            yield Assignment(
                f"{sampler.info.name}-{size}{share}-p{partition}-{ending}", sample, spec
            )


def add_tool(tool: External, sampler: Sampler, samples: Sequence[Sample]) -> None:
    """Add the tool's cells and runs to the plan.

    A folder answers all of a study's samples, and listed files answer one dataset and size.
    """
    study, name = sampler.study, sampler.info.name
    if not samples or name != (tool.dataset or (name if tool.folder else study.datasets[0])):
        return
    size = study.size_name(tool.size or (study.shots or study.sizes)[-1])
    if tool.folder:
        wanted = [sample for sample in samples if not tool.size or sample.size == size]
        answers = _in_folder(tool.name, tool.folder, list(assignments(sampler, wanted)))
    else:
        answers = _listed(tool, sampler, size, samples)
    # One file is one run, whatever seeds the study has.
    is_repeated = sampler.folds or len(sampler.partitions if tool.folder else tool.predictions) > 1
    for sample, spec, path in answers:
        cell = Cell(sampler.name, name, EXTERNAL, tool.name, sample.size)
        cell = cell._replace(entity_share=str(sample.entity_share or ""))
        spec = spec.model_copy(update={"setup": _setup(tool.name, text_sha256(path))})
        run = ImportedRun(spec, name, [sampler.clean], predictions=path, whole=not tool.folder)
        shared = sampler.plan.include(run)
        for seed in study.seeds if is_repeated else study.seeds[:1]:
            entry = Entry(cell, spec.partition, seed, shared, (sampler.clean,))
            sampler.plan.cells[cell].append(entry)


def _in_folder(
    tool: str, folder: Path, asked: Sequence[Assignment]
) -> list[tuple[Sample, RunSpec, Path]]:
    files: dict[str, list[Path]] = {}
    for path in sorted(folder.glob("*.*")):
        files.setdefault(path.stem, []).append(path)
    if missing := [assignment.name for assignment in asked if assignment.name not in files]:
        begun = missing[0].rpartition("-")[0]
        stale = next(
            (paths[0] for name, paths in files.items() if name.startswith(f"{begun}-")), None
        )
        raise InputError(
            f"{tool} has no predictions in {folder} for {len(missing):,} of {len(asked):,} "
            f"samples, such as {missing[0]}. "
            + (f"{stale.name} was made for other data or another study. " if stale else "")
            + "Write the samples with `outclass samples`, and save the predictions for each in "
            f"that folder under its name in index.csv, as in {missing[0]}.jsonl."
        )
    for first, *others in (files[assignment.name] for assignment in asked):
        if others:
            raise InputError(
                f"{tool} answers this sample in {others[0].name} too. Keep one.", first
            )
    return [(sample, spec, files[name][0]) for name, sample, spec in asked]


def _listed(
    tool: External, sampler: Sampler, size: str, samples: Sequence[Sample]
) -> list[tuple[Sample, RunSpec, Path]]:
    partitions, info = sampler.partitions, sampler.info
    if len(tool.predictions) not in (1, len(partitions)):
        raise InputError(
            f"give {tool.name} one file, or one for each of the {len(partitions)} partitions."
        )
    for path in (path for path in tool.predictions if not path.is_file()):
        raise InputError(f"there is no file {path}, which {tool.name} lists as its predictions.")
    # The tool may have trained on more sentences than the dataset has.
    sentences = int(size) if size.isdecimal() else info.sentences["train"]
    plain = (sample for sample in samples if sample.size == size and not sample.entity_share)
    sample = next(plain, Sample(size, sentences, None, partitions))
    # Its own sample is unknown, so only what decides the sentences that it is scored on counts.
    scored = {"held_for_dev": None, "copies": copies_in_key(info, sampler.folds)}
    spec = sampler.spec(sample, _setup(tool.name)).model_copy(update=scored)
    # Each fold scores its own part of a single file.
    answered = partitions if sampler.folds else partitions[: len(tool.predictions)]
    return [
        (sample, spec.model_copy(update={"partition": partition}), path)
        for partition, path in zip(answered, cycle(tool.predictions))
        if partition in sampler.tested
    ]


def _setup(tool: str, checksum: str | None = None) -> Setup:
    return Setup(
        baseline=Method(name=EXTERNAL, version=1, options={}),
        head=Method(name=tool, version=1, options={}, source=checksum),
        training=Training(),
    )
