"""The files that runs read, each with how it is made and from what."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from outclass.datasets.parser import PARSER, parsed, with_parses
from outclass.datasets.spec import DatasetInfo, DatasetOptions, load_dataset, read_test_file
from outclass.datasets.storage import read_dataset, write_dataset, write_sentences
from outclass.encoders.pretrained import Pretrained, fetch
from outclass.files import write_json
from outclass.harness import robustness
from outclass.harness.experiment.plan import Plan
from outclass.harness.runs import layout
from outclass.harness.runs.inputs import split_sentences, stored_set
from outclass.harness.runs.kinds import EvaluationSet
from outclass.harness.workflow.work import Work
from outclass.runtime.word_tokenizer import WordTokenizer


@dataclass(frozen=True)
class Preparation:
    make: Callable[[Path], None]
    needs: tuple[Path, ...] = ()


def preparations(plan: Plan) -> dict[Path, Preparation]:
    found = {}
    for name, info in plan.datasets.items():
        source, options = layout.dataset_file(info), plan.experiment.datasets[name]
        found[source] = Preparation(partial(_dataset, info, options))
        found[layout.dataset_file(info, PARSER)] = Preparation(partial(_parse, source), (source,))
    for encoder in plan.encoders:
        found[layout.encoder_file(encoder)] = Preparation(partial(_encoder, encoder))
    for _, name, evaluation in plan.test_sets():
        if not evaluation.is_split:
            found |= _further_sets(plan.datasets[name], plan.experiment.datasets[name], evaluation)
    return found


def fetch_inputs(work: Work) -> None:
    """The rules would fetch these too, but here a fault is one short message, before any job."""
    known = preparations(work.plan)
    wanted = {
        *work.quoted_datasets,
        *(path for job in work.jobs.values() for path in work.inputs(job)),
    }
    wanted |= {source for path in wanted & known.keys() for source in known[path].needs}
    for path, how in known.items():
        if path in wanted and not how.needs and not path.exists():
            how.make(path)


def _dataset(info: DatasetInfo, options: DatasetOptions, target: Path) -> None:
    dataset = load_dataset(info.name, options, layout.DOWNLOADS)
    for line in filter(None, (info.terms, info.credit, *dataset.warnings)):
        print(f"{info.name}: {line}", file=sys.stderr)
    write_dataset(dataset, target)


def _parse(source: Path, target: Path) -> None:
    dataset = read_dataset(source)
    print(f"{dataset.name}: parsing with {PARSER}", file=sys.stderr)
    write_dataset(parsed(dataset), target)


def _encoder(encoder: Pretrained, target: Path) -> None:
    fetch(encoder)
    write_json(target, {"name": encoder.name, "revision": encoder.revision})


def _further_sets(
    info: DatasetInfo, options: DatasetOptions, evaluation: EvaluationSet
) -> dict[Path, Preparation]:
    source, plain = layout.dataset_file(info), layout.further_set_file(info.digest, evaluation)
    own, perturbation = evaluation.own, evaluation.perturbation

    def make(target: Path) -> None:
        if own:
            cut = WordTokenizer.of(read_dataset(source).splits["train"])
            write_sentences(read_test_file(info, own.path, options, cut).sentences, target)
        elif perturbation:
            dataset = read_dataset(source)
            clean = split_sentences(dataset, evaluation)
            robustness.perturb(dataset, clean, perturbation, layout.DOWNLOADS).write(target)

    def parse(target: Path) -> None:
        write_sentences(with_parses(stored_set(info.digest, evaluation)), target)

    external = perturbation is not None and perturbation.engine == "textflint"
    needs = (source, robustness.environment_stamp()) if external else (source,)
    return {
        plain: Preparation(make, needs),
        layout.further_set_file(info.digest, evaluation, PARSER): Preparation(parse, (plain,)),
    }
