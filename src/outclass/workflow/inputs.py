"""What runs read: datasets, encoders, and each run's own sentences."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from outclass.data.datasets import load_dataset
from outclass.data.imbalance import EntityCounts
from outclass.data.parser import PARSER, parsed
from outclass.data.records import Dataset, Sentence
from outclass.data.sampling import fixed_sample, partition
from outclass.data.storage import read_dataset, write_dataset
from outclass.experiment import layout
from outclass.experiment.plan import Plan
from outclass.experiment.pretrained import Pretrained, fetch
from outclass.experiment.runs import EvaluationSet, RunSpec
from outclass.files import read_json, write_json


def prepare(plan: Plan, target: Path) -> None:
    """Make the dataset's or encoder's file that the layout calls `target`."""
    for name, info in plan.datasets.items():
        if layout.dataset_file(info) == target:
            dataset = load_dataset(name, plan.experiment.datasets[name], layout.DOWNLOADS)
            for line in filter(None, (info.terms, info.credit, *dataset.warnings)):
                print(f"{name}: {line}", file=sys.stderr)
            return write_dataset(dataset, target)
        if layout.dataset_file(info, PARSER) == target:
            prepare_missing(plan, [source := layout.dataset_file(info)])
            print(f"{name}: parsing with {PARSER}", file=sys.stderr)
            return write_dataset(parsed(read_dataset(source)), target)
    encoder = next(
        r.encoder for r in plan.runs.values() if layout.encoder_file(r.encoder) == target
    )
    folder = fetch(encoder)
    # A snapshot is named after its commit. Noting it keeps 'main' the same for later runs.
    revision = encoder.revision if encoder.folder else folder.name
    return write_json(target, {"name": encoder.name, "revision": revision})


def prepare_missing(plan: Plan, targets: Iterable[Path]) -> None:
    for target in sorted(targets):
        if not target.exists():
            prepare(plan, target)


def as_fetched(encoder: Pretrained) -> Pretrained:
    return replace(encoder, revision=read_json(layout.encoder_file(encoder))["revision"])


def training_sample(dataset: Dataset, spec: RunSpec) -> Sequence[Sentence]:
    train = dataset.splits["train"]
    if spec.entity_share is None:
        return partition(train, spec.sentences, spec.partition)
    chosen = EntityCounts(train).sample(spec.sentences, spec.entity_share, spec.partition)
    return [train[number] for number in chosen]


def evaluation_sentences(dataset: Dataset, evaluation: EvaluationSet) -> Sequence[Sentence]:
    return fixed_sample(dataset.splits[evaluation.split], evaluation.size)
