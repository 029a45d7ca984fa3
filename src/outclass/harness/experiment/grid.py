"""Reads an experiment file into its plan. Nothing is trained."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sized
from dataclasses import replace
from pathlib import Path

from outclass.datasets.spec import DatasetInfo, describe_dataset, read_own, read_test_file
from outclass.datasets.storage import encode_sentences
from outclass.encoders.pretrained import Pretrained, fetch, identify
from outclass.files import digest, read_json
from outclass.harness.experiment.comparisons import contrasts, read_claim_files, with_revision
from outclass.harness.experiment.expansion import Expansion
from outclass.harness.experiment.finding import find_experiment
from outclass.harness.experiment.other_tools import add_tool
from outclass.harness.experiment.plan import Plan
from outclass.harness.experiment.samples import Sampler
from outclass.harness.experiment.schema import DatasetEntry, Experiment, Study
from outclass.harness.experiment.sweeps import Choice
from outclass.harness.experiment.yaml_file import YamlFile
from outclass.harness.runs.kinds import OwnSet
from outclass.harness.runs.layout import encoder_file
from outclass.harness.runs.records import Records, now
from outclass.harness.runs.store import Store
from outclass.runtime.errors import InputError, suggest
from outclass.runtime.sentences import Sentence

_MOST_RUNS = 200_000
_SMOKE_SENTENCES = 16


def read_plan(path: Path | None, smoke: bool = False, download: bool = False) -> Plan:
    """Read an experiment file and expand its studies into cells and runs.

    With `download`, what decides the runs is fetched: a corpus's text, or an encoder's commit.
    """
    (plan, file), store = read_datasets(path, smoke, download), Store()
    for name, study in plan.experiment.studies.items():
        for dataset in study.datasets:
            if dataset in plan.absent:
                plan.skip(name, dataset, plan.absent[dataset])
                continue
            with file.errors_at("studies", name):
                samples = (sampler := Sampler(plan, name, dataset)).samples(store.records)
                Expansion(sampler, store).add_cells(_encoders(plan, study, dataset, store), samples)
            for number, tool in enumerate(study.external):
                with file.errors_at("studies", name, "external", number):
                    add_tool(tool, sampler, samples)
        with file.errors_at("studies", name, "compare"):
            plan.contrasts += contrasts(plan, name)
    if not plan.runs:
        raise file.error(f"nothing can run.{plan.reasons}", ["studies"])
    read_claim_files(plan)
    return plan


def read_datasets(
    path: Path | None, smoke: bool = False, download: bool = False
) -> tuple[Plan, YamlFile]:
    """Begin a plan with the experiment and its datasets, but no runs yet."""
    file = YamlFile(find_experiment(path))
    experiment = file.validate(Experiment)
    if (asked := sum(_count(experiment, s) for s in experiment.studies.values())) > _MOST_RUNS:
        message = f"the grid has {asked:,} runs; the limit is {_MOST_RUNS:,}. Split the experiment."
        raise file.error(message, ["studies"])
    folds_asked = {name: study.folds for name, study in experiment.studies.items()}
    plan = Plan(_smoke_test(experiment) if smoke else experiment, file.path, download, folds_asked)
    _describe_datasets(plan, file)
    return plan, file


def _encoders(plan: Plan, study: Study, dataset: str, store: Store) -> dict[str, Pretrained]:
    """Pin the study's encoders, and give them their names in the tables."""
    own = plan.experiment.datasets[dataset].encoder
    listed = list(map(identify, study.encoder or ([own] if own else plan.experiment.encoder)))
    if len({encoder.identity for encoder in listed}) < len(listed):
        raise InputError("two of the encoders are the same model. List it once.")
    names = Counter(encoder.name for encoder in listed)
    titled = {e.name if names[e.name] == 1 else with_revision(e): e for e in listed}
    return {title: _pinned(e, plan, store.records) for title, e in titled.items()}


def _pinned(encoder: Pretrained, plan: Plan, records: Records) -> Pretrained:
    """Pin a branch to the commit that was first fetched, so that a key means one model.

    Unless the plan may download, an encoder that is not here stays as it is, and has no runs.
    """
    if encoder.folder or re.fullmatch(r"[0-9a-f]{40}", encoder.revision):
        return encoder
    if not (record := records.first("encoders", key := digest(encoder.identity))):
        try:
            # Stores had the commit in this note before records. A snapshot's folder is named so.
            note = encoder_file(encoder)
            commit = (
                read_json(note)["revision"]
                if note.is_file()
                else fetch(encoder, plan.download).name
            )
        except InputError:
            if plan.download:
                raise
            return encoder
        record = {"encoder": encoder.identity, "commit": commit, "made": now()}
        plan.new_records["encoders", key] = encoder.identity, record
    return replace(encoder, revision=record["commit"], branch=encoder.revision)


def _count(experiment: Experiment, study: Study) -> int:
    methods: list[Sized] = [study.baselines, study.encoder or experiment.encoder]
    axes = [*methods, study.datasets, study.shots or study.sizes, study.entity_share, study.seeds]
    heads = sum(
        (head.ensemble or study.ensemble) * len(head.recipe or study.recipe) for head in study.heads
    )
    repeats = max(len(study.partitions), study.folds * study.repeats if study.repeats > 1 else 1)
    trials = study.tuning.trials if study.tuning else 1
    return math.prod(map(len, axes)) * heads * repeats * trials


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
        with file.errors_at("datasets", name):
            if options.files:
                dataset, plan.datasets[name] = read_own(name, options.files, options)
                plan.own_data.datasets[name] = dataset
            else:
                plan.datasets[name] = describe_dataset(name, options)
            test_sets = dict(_own_sets(plan.datasets[name], options))
            plan.own_sets[name] = list(test_sets)
            plan.own_data.test_sets |= test_sets


def _own_sets(
    dataset: DatasetInfo, options: DatasetEntry
) -> Iterator[tuple[OwnSet, tuple[Sentence, ...]]]:
    for name, path in options.test_sets.items():
        reading = read_test_file(dataset, path, options)
        has_words = bool(reading.scheme) or not reading.task.finds_spans
        sentences = reading.sentences
        content = encode_sentences(sentences).decode()
        if not has_words:
            # Its words will follow the training text's, which may not be downloaded yet.
            content += "cut as the training text"
        own = OwnSet(name, path, digest(content), len(sentences), reading.warnings, has_words)
        yield own, sentences


def _smoke_test(experiment: Experiment) -> Experiment:
    studies = {name: _tiny(study) for name, study in experiment.studies.items()}
    return experiment.model_copy(update={"name": f"{experiment.name}-smoke", "studies": studies})


def _tiny(study: Study) -> Study:
    def short(head: Choice) -> Choice:
        ensemble = head.ensemble and min(head.ensemble, 2)
        training = head.training | {"epochs": 1, "dev_size": _SMOKE_SENTENCES}
        # One tiny run's score could be 0, which few options accept.
        return replace(head, training=training, ensemble=ensemble, scores_in={})

    tiny = {
        "heads": list(map(short, study.heads)),
        "sizes": [_SMOKE_SENTENCES],
        "shots": None,
        "test_size": _SMOKE_SENTENCES,
        "entity_share": [None],
        "unlabelled": study.unlabelled and min(study.unlabelled, _SMOKE_SENTENCES),
        "ensemble": min(study.ensemble, 2),
        "tuning": study.tuning and study.tuning.model_copy(update={"trials": 2}),
        "external": [],
        "reference": None if study.external else study.reference,
        "claims": None,
        "folds": 2,
    }
    return study.model_copy(update=tiny | {"partitions": [0], "seeds": [0], "repeats": 1})
