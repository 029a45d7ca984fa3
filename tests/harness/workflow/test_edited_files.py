"""A key stands for what planning read, whatever happens to the user's files afterwards."""

import json
import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest

from outclass.cli import steps
from outclass.datasets import spec
from outclass.datasets.catalogue import PACKAGE_DATA
from outclass.datasets.storage import read_dataset, read_sentences
from outclass.encoders.toy import write_toy_encoder
from outclass.formats import read_file
from outclass.harness.runs.store import Store
from outclass.harness.workflow.execute import run_job
from outclass.harness.workflow.schedule import VARIABLE, Schedule
from outclass.methods import registry
from outclass.runtime.errors import InputError

NER = PACKAGE_DATA / "sample/ner"
OWN = {"notes": {"train": "train.conll", "test_sets": {"more": "test.conll"}}}
PLUGIN = """
from dataclasses import replace
from outclass.methods import register
from outclass.methods.registry import head_spec

register(replace(head_spec("softmax"), name="edited", summary="first"))
"""


def edit(path, old="Mia", new="Zoe"):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def prepare(schedule):
    for path in schedule.preparations:
        schedule.prepare(path)


def test_each_file_is_parsed_once_and_stored_as_it_was_then(project, monkeypatch):
    for name in ("read_splits", "read_file"):
        monkeypatch.setattr(spec, name, Mock(wraps=getattr(spec, name)))
    shutil.copytree(NER, ".", dirs_exist_ok=True)
    schedule = Schedule(project.write(OWN, folds=2).plan())
    schedule.start().release()
    monkeypatch.setenv(VARIABLE, str(schedule.file))
    for file in ("train.conll", "test.conll"):
        edit(file, "-PER", "-NAME")
    for path in schedule.preparations:
        steps.prepare(path)
    for name in schedule.jobs:
        steps.job(name, 1)
    steps.collect()

    assert spec.read_splits.call_count == spec.read_file.call_count == 1
    (dataset,), (more,) = (
        Path("results", part).glob("*.json") for part in ("datasets", "test-sets")
    )
    assert read_dataset(dataset).splits["train"] == read_file(NER / "train.conll").sentences
    assert read_sentences(more) == read_file(NER / "test.conll").sentences


@pytest.mark.parametrize("file", ["more.jsonl", "endings.txt"])
def test_no_test_set_is_made_from_an_edited_file(project, file):
    row = {"text": "Mia left Oslo.", "entities": [[0, 3, "PER"]]}
    Path("more.jsonl").write_text(json.dumps(row) + "\n")
    Path("endings.txt").write_text("Mia said so.\n")
    robustness = {"transformations": ["distractor"], "lists": {"endings": "endings.txt"}}
    project.write({"sample-ner": {"test_sets": {"more": "more.jsonl"}}}, robustness=robustness)
    schedule = Schedule(project.plan())
    edit(file)
    with pytest.raises(InputError, match=f"{file} was edited"):
        prepare(schedule)
    edit(file, "Zoe", "Mia")
    prepare(schedule)
    made = [path.read_text() for path in Path("results/test-sets").glob("*.json")]
    assert len(made) == 2
    assert not [text for text in made if '"Zoe","left"' in text or '"Zoe","said"' in text]


@pytest.mark.parametrize(
    ("file", "old", "new", "failed"),
    [
        ("test.conll", "-PER", "-LOC", {"rival"}),
        ("mine.py", "first", "second", {"edited"}),
        ("mine.py", "register(", "# A comment changes no key.\nregister(", set()),
        ("toy/config.json", "{", "{ ", {"edited"}),
    ],
)
def test_no_run_is_made_from_an_edited_file(project, monkeypatch, file, old, new, failed):
    monkeypatch.setattr(registry, "heads", dict(registry.heads))
    shutil.copy(NER / "test.conll", ".")
    Path("mine.py").write_text(f"{PLUGIN}# {project.folder}\n")
    top = {"plugins": ["mine.py"], "encoder": str(write_toy_encoder(project.folder / "toy"))}
    tool = {"name": "rival", "predictions": "test.conll"}
    schedule = Schedule(project.write(top=top, heads=["edited"], external=[tool]).plan())
    prepare(schedule)
    edit(file, old, new)
    for job in schedule.pending:
        run_job(schedule, job, threads=1)
    lacking = [schedule.plan.runs[key] for key in Store().needs(schedule.plan.runs.values())]
    assert {run.spec.setup.head.name for run in lacking} == failed
    assert all("was edited" in Store().failure(run).note for run in lacking)
