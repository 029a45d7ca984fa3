"""From an experiment file to its plan. Nothing is trained."""

import math
from collections import Counter
from collections.abc import Iterator, Sized
from dataclasses import replace
from pathlib import Path

from outclass.datasets.spec import DatasetInfo, describe_dataset, read_test_file
from outclass.datasets.storage import encode_sentences
from outclass.encoders.pretrained import Pretrained, identify
from outclass.files import digest
from outclass.formats.overrides import as_keys
from outclass.harness.experiment.claim_files import read_claim_files
from outclass.harness.experiment.design import contrasts
from outclass.harness.experiment.expansion import Expansion
from outclass.harness.experiment.plan import Plan
from outclass.harness.experiment.samples import Sampler
from outclass.harness.experiment.schema import DatasetEntry, Experiment, Study
from outclass.harness.experiment.sweeps import Choice
from outclass.harness.experiment.yaml_file import YamlFile
from outclass.harness.runs.kinds import OwnSet
from outclass.harness.runs.revisions import pinned
from outclass.harness.runs.store import Store
from outclass.runtime.errors import InputError, suggest

MOST_RUNS = 200_000


def read_plan(path: Path, smoke: bool = False, download: bool = False) -> Plan:
    """With `download`, what decides the runs is fetched: a corpus's text, an encoder's commit."""
    file = YamlFile(path)
    experiment = file.validate(Experiment)
    if (asked := sum(_count(experiment, one) for one in experiment.studies.values())) > MOST_RUNS:
        message = f"the grid has {asked:,} runs; the limit is {MOST_RUNS:,}. Split the experiment."
        raise file.error(message, ["studies"])

    folds_asked = {name: study.folds for name, study in experiment.studies.items()}
    experiment = smoke_test(experiment) if smoke else experiment
    plan = Plan(experiment, folds_asked, file=path)
    _describe_datasets(plan, file)
    store = Store()
    samplers = {
        name: Sampler(info, experiment.datasets[name], store, download)
        for name, info in plan.datasets.items()
    }
    for name, study in experiment.studies.items():
        for dataset in study.datasets:
            if dataset in plan.absent:
                plan.skip(name, dataset, plan.absent[dataset])
            else:
                try:
                    encoders = {
                        title: pinned(encoder, store.records, download)
                        for title, encoder in _name_encoders(plan, study, dataset).items()
                    }
                    Expansion(plan, name, samplers[dataset], encoders).add_runs()
                except InputError as error:
                    raise file.error(str(error), ["studies", name]) from None
    for name in experiment.studies:
        try:
            plan.contrasts += contrasts(plan, name)
        except InputError as error:
            raise file.error(str(error), ["studies", name, "compare"]) from None
    if not plan.runs:
        reasons = "".join(f"\n  {one.what}: {one.reason}" for one in plan.skipped)
        raise file.error(f"nothing can run.{reasons}", ["studies"])
    plan.own_claims = read_claim_files(plan)
    return plan


def _name_encoders(plan: Plan, study: Study, dataset: str) -> dict[str, Pretrained]:
    """By their names in the tables. Namesakes, such as two revisions, are told apart."""
    listed = {given: identify(given) for given in plan.experiment.encoders(study, dataset)}
    if len({encoder.identity for encoder in listed.values()}) < len(listed):
        raise InputError("two of the encoders are the same model. List it once.")
    names = Counter(encoder.name for encoder in listed.values())
    return {
        one.name if names[one.name] == 1 else f"{one.name}@{one.revision[:12]}": one
        for one in listed.values()
    }


def _count(experiment: Experiment, study: Study) -> int:
    axes: list[Sized] = [
        study.datasets,
        study.baselines,
        study.seeds,
        study.encoder or experiment.encoder,
        study.sizes,
        study.entity_share,
    ]
    heads = sum(
        (head.ensemble or study.ensemble) * len(head.recipe or study.recipe) for head in study.heads
    )
    repeats = max(len(study.partitions), study.folds * study.repeats if study.repeats > 1 else 1)
    return (
        math.prod(map(len, axes)) * heads * repeats * (study.tuning.trials if study.tuning else 1)
    )


def _describe_datasets(plan: Plan, file: YamlFile) -> None:
    listed = plan.experiment.datasets
    users = {
        name: user for user, study in plan.experiment.studies.items() for name in study.datasets
    }
    for name, study in users.items():
        if name not in listed:
            message = f"'{name}' is not under the file's own 'datasets'. {suggest(name, listed)}"
            raise file.error(message, ["studies", study, "datasets"])
        options = listed[name]
        missing = [split for split, path in options.files.items() if not path.exists()]
        if missing and options.optional:
            plan.absent[name] = f"its {missing[0]} data, which the user supplies, was not found"
            continue
        try:
            plan.datasets[name] = describe_dataset(name, options)
            plan.own_sets[name] = list(_own_sets(plan.datasets[name], options))
        except InputError as error:
            raise file.error(as_keys(str(error)), ["datasets", name]) from None


def _own_sets(dataset: DatasetInfo, options: DatasetEntry) -> Iterator[OwnSet]:
    for name, path in options.test_sets.items():
        reading = read_test_file(dataset, path, options)
        content = encode_sentences(reading.sentences).decode()
        if reading.task.finds_spans and not reading.scheme:
            # Its words will follow the training text's, which may not be downloaded yet.
            content += "cut as the training text"
        yield OwnSet(name, path, digest(content), len(reading.sentences))


_SENTENCES = 16
_TRAINING = {"epochs": 1, "dev_size": _SENTENCES}


def smoke_test(experiment: Experiment) -> Experiment:
    studies = {name: _tiny(study) for name, study in experiment.studies.items()}
    return experiment.model_copy(update={"name": f"{experiment.name}-smoke", "studies": studies})


def _tiny(study: Study) -> Study:
    def short(head: Choice) -> Choice:
        ensemble = head.ensemble and min(head.ensemble, 2)
        training = head.training | _TRAINING
        # One tiny run's score could be 0, which few options accept.
        return replace(head, training=training, ensemble=ensemble, scores_in={})

    tiny = {
        "heads": list(map(short, study.heads)),
        "sizes": [_SENTENCES],
        "test_size": _SENTENCES,
        "entity_share": [None],
        "unlabelled": study.unlabelled and min(study.unlabelled, _SENTENCES),
        "ensemble": min(study.ensemble, 2),
        "tuning": study.tuning and study.tuning.model_copy(update={"trials": 2}),
        "external": [],
        "claims": None,
        "folds": 2,
    }
    return study.model_copy(update=tiny | {"partitions": [0], "seeds": [0], "repeats": 1})
