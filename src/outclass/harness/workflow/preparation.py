"""Prepares the files that a run reads."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from outclass.advice import advising
from outclass.datasets.parser import PARSER, parsed, with_parses
from outclass.datasets.spec import DatasetInfo, read_test_file
from outclass.datasets.storage import read_dataset, write_stored
from outclass.encoders.pretrained import Pretrained, fetch
from outclass.files import text_sha256, write_json
from outclass.harness.experiment.plan import Plan
from outclass.harness.experiment.yaml_file import as_key
from outclass.harness.robustness.environment import environment_stamp
from outclass.harness.robustness.perturbing import perturb
from outclass.harness.runs import layout
from outclass.harness.runs.edits import require_unedited
from outclass.harness.runs.inputs import split_sentences, stored_set
from outclass.harness.runs.kinds import EvaluationSet, OwnSet, Run, TrainedRun
from outclass.runtime.sentences import Sentence
from outclass.runtime.word_tokenizer import WordTokenizer


class Preparation(NamedTuple):
    """Says how a file is made, and from which others."""

    make: Callable[[Path], None]
    sources: Sequence[Path] = ()


def files_read(plan: Plan, run: Run, rule: str = "train") -> dict[Path, Preparation]:
    """Give each file that the run reads, with its preparation.

    Only the rule `train` needs the encoder, and the parses of further test sets.
    """
    info = plan.datasets[run.dataset]
    source = layout.dataset_file(info)
    model = run if isinstance(run, TrainedRun) and rule == "train" else None
    files = {source: Preparation(partial(_dataset, plan, run.dataset))}
    if run.spec.parser:
        files[layout.dataset_file(info, PARSER)] = Preparation(partial(_parse, source), [source])
    if model:
        files[layout.encoder_file(model.encoder)] = Preparation(partial(_encoder, model.encoder))
    for tested in (evaluation for evaluation in run.evaluations if not evaluation.is_split):
        plain = layout.further_set_file(info.digest, tested)
        is_textflint = tested.perturbation and tested.perturbation.engine == "textflint"
        sources = [source, environment_stamp()] if is_textflint else [source]
        files[plain] = Preparation(partial(_test_set, plan, run.dataset, tested), sources)
        if model and model.test_set_parser:
            parse = Preparation(partial(_parse_test_set, info, tested), [plain])
            files[layout.further_set_file(info.digest, tested, PARSER)] = parse
    return files


@advising(as_key)
def _dataset(plan: Plan, name: str, target: Path) -> None:
    info, dataset = plan.datasets[name], plan.fetch(name)
    terms = () if info.own else (info.terms, info.credit)
    for line in filter(None, (*terms, *dataset.warnings)):
        print(f"{info.name}: {line}", file=sys.stderr)
    write_stored(dataset, target)


def _parse(source: Path, target: Path) -> None:
    dataset = read_dataset(source)
    print(f"{dataset.name}: parsing with {PARSER}", file=sys.stderr)
    write_stored(parsed(dataset), target)


def _encoder(encoder: Pretrained, target: Path) -> None:
    fetch(encoder)
    write_json(target, {"name": encoder.name, "revision": encoder.revision})


def _test_set(plan: Plan, name: str, tested: EvaluationSet, target: Path) -> None:
    if tested.own:
        write_stored(_own_sentences(plan, name, tested.own), target)
    elif perturbation := tested.perturbation:
        dataset = plan.fetch(name)
        made = perturb(dataset, split_sentences(dataset, tested), perturbation, layout.DOWNLOADS)
        for path, checksum in perturbation.checksums:
            require_unedited(path, checksum, text_sha256(path))
        write_stored(made, target)


def _own_sentences(plan: Plan, name: str, own: OwnSet) -> tuple[Sentence, ...]:
    """Only a file without words of its own is read again, to cut it as the training text is."""
    planned = plan.own_data.test_sets[own]
    if own.has_words:
        return planned
    read = partial(read_test_file, plan.datasets[name], own.path, plan.experiment.datasets[name])
    sentences = read(WordTokenizer.of(plan.fetch(name).splits["train"])).sentences
    require_unedited(own.path, planned, read().sentences)
    return sentences


def _parse_test_set(info: DatasetInfo, tested: EvaluationSet, target: Path) -> None:
    write_stored(with_parses(stored_set(info.digest, tested)), target)
