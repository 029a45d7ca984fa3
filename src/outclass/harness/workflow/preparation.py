"""The files that a run reads, each with how it is made and from what."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from outclass.advice import advising
from outclass.datasets.parser import PARSER, parsed, with_parses
from outclass.datasets.spec import DatasetInfo, DatasetOptions, load_dataset, read_test_file
from outclass.datasets.storage import read_dataset, write_stored
from outclass.encoders.pretrained import Pretrained, fetch
from outclass.files import write_json
from outclass.harness.experiment.plan import Plan
from outclass.harness.experiment.yaml_file import as_key
from outclass.harness.robustness.environment import environment_stamp
from outclass.harness.robustness.perturbing import perturb
from outclass.harness.runs import layout
from outclass.harness.runs.inputs import split_sentences, stored_set
from outclass.harness.runs.kinds import EvaluationSet, Run, TrainedRun
from outclass.runtime.word_tokenizer import WordTokenizer


class Preparation(NamedTuple):
    make: Callable[[Path], None]
    sources: Sequence[Path] = ()


def files_read(plan: Plan, run: Run, rule: str = "train") -> dict[Path, Preparation]:
    """Only the rule `train` needs the encoder, and the parses of further test sets."""
    info, options = plan.datasets[run.dataset], plan.experiment.datasets[run.dataset]
    source = layout.dataset_file(info)
    model = run if isinstance(run, TrainedRun) and rule == "train" else None
    files = {source: Preparation(partial(_dataset, info, options))}
    if run.spec.parser:
        files[layout.dataset_file(info, PARSER)] = Preparation(partial(_parse, source), [source])
    if model:
        files[layout.encoder_file(model.encoder)] = Preparation(partial(_encoder, model.encoder))
    for tested in (evaluation for evaluation in run.evaluations if not evaluation.is_split):
        plain = layout.further_set_file(info.digest, tested)
        is_textflint = tested.perturbation and tested.perturbation.engine == "textflint"
        sources = [source, environment_stamp()] if is_textflint else [source]
        files[plain] = Preparation(partial(_test_set, info, options, tested), sources)
        if model and model.test_set_parser:
            parse = Preparation(partial(_parse_test_set, info, tested), [plain])
            files[layout.further_set_file(info.digest, tested, PARSER)] = parse
    return files


@advising(as_key)
def _dataset(info: DatasetInfo, options: DatasetOptions, target: Path) -> None:
    dataset = load_dataset(info.name, options, layout.DOWNLOADS)
    for line in filter(None, (info.terms, info.credit, *dataset.warnings)):
        print(f"{info.name}: {line}", file=sys.stderr)
    write_stored(dataset, target)


def _parse(source: Path, target: Path) -> None:
    dataset = read_dataset(source)
    print(f"{dataset.name}: parsing with {PARSER}", file=sys.stderr)
    write_stored(parsed(dataset), target)


def _encoder(encoder: Pretrained, target: Path) -> None:
    fetch(encoder)
    write_json(target, {"name": encoder.name, "revision": encoder.revision})


def _test_set(
    info: DatasetInfo, options: DatasetOptions, tested: EvaluationSet, target: Path
) -> None:
    dataset = read_dataset(layout.dataset_file(info))
    if tested.own:
        cut = WordTokenizer.of(dataset.splits["train"])
        write_stored(read_test_file(info, tested.own.path, options, cut).sentences, target)
    elif tested.perturbation:
        clean = split_sentences(dataset, tested)
        write_stored(perturb(dataset, clean, tested.perturbation, layout.DOWNLOADS), target)


def _parse_test_set(info: DatasetInfo, tested: EvaluationSet, target: Path) -> None:
    write_stored(with_parses(stored_set(info.digest, tested)), target)
