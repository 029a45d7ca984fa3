"""Published samples, unlabelled sentences, and a Universum without examples."""

import csv
from dataclasses import replace

import numpy as np

from outclass.datasets.dataset import Dataset
from outclass.datasets.spec import load_dataset
from outclass.harness.experiment.description import notes
from outclass.harness.runs.inputs import RunData
from outclass.methods import registry
from outclass.metrics.measures import measure
from outclass.runtime.labels import Labels
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import Annotation, Sentence
from outclass.runtime.tags import to_tags
from outclass.runtime.tasks import TEXT


def run_data(project, **changes):
    plan = project.plan()
    ((name, options),) = plan.experiment.datasets.items()
    dataset = load_dataset(name, options, project.folder)
    return [RunData(dataset, e.run.spec.model_copy(update=changes)) for e in plan.entries]


def texts(sentences):
    return {"".join(one.words).lower() for one in sentences}


def notes_file(project, **study):
    rows = "".join(f"note {n},{('pay', 'lock')[n % 2]}\n" for n in range(40))
    (project.folder / "notes.csv").write_text("text,label\n" + rows)
    return project.write({"notes": {"train": "notes.csv"}}, baselines=["classifier"], **study)


def test_each_partition_is_its_published_sample(project, corpora):
    project.write({"conll2003-5shot": {"accept_terms": True}}, sizes=["all"], partitions=12)
    (skipped,) = project.plan().skipped
    assert "only 10 samples" in skipped.reason
    runs = run_data(project, unlabelled=20_000)
    assert [(one.spec.partition, one.spec.sentences) for one in runs] == [
        (k, 20) for k in range(10)
    ]
    parent = {one.words for one in runs[0].dataset.parent_train}
    for k, data in enumerate(runs):
        tags = (corpora / f"few-shot-splits/conll2003/few_shot_5_{k}.ner").read_text().splitlines()
        assert sorted(map(to_tags, data.sample)) == sorted(line.split() for line in tags)
        assert {one.words for one in data.sample} <= parent
    assert len(data.unlabelled) > 13_000
    assert not any(one.annotations for one in data.unlabelled)
    assert texts(data.unlabelled).isdisjoint(texts(data.sample))


def test_one_published_sample_serves_any_partition_and_lends_the_rest(project, corpora):
    project.write({"banking77-5shot": {}}, baselines=["classifier"], sizes=["all"], partitions=12)
    runs = run_data(project, unlabelled=20_000)
    assert len(runs) == 12

    def squeezed(lines):
        return {"".join(line.lower().split()) for line in lines}

    def published(part):
        path = corpora / "few-shot-splits/banking77" / part / "seq.in"
        return squeezed(path.read_text().splitlines())

    def original(split):
        with (corpora / f"banking77/{split}.csv").open(newline="") as file:
            return squeezed(row["text"] for row in csv.DictReader(file))

    assert texts(runs[-1].sample) == published("train_5")
    rest = original("train") - original("test") - published("train_5") - published("valid")
    assert texts(runs[-1].unlabelled) == rest


def test_unlabelled_sentences_lie_outside_the_sample_and_the_fold(project):
    data = run_data(notes_file(project), unlabelled=100)[0]
    tested = data.sentences(project.plan().entries[0].evaluations[0])
    assert len(data.unlabelled) == 40 - 8 - 10
    assert len(texts([*data.unlabelled, *data.sample, *tested])) == 40
    assert {one.annotations for one in data.unlabelled} == {(Annotation("?"),)}
    assert len(run_data(project, unlabelled=3)[0].unlabelled) == 3
    assert not run_data(project)[0].unlabelled


def test_only_heads_that_self_train_are_keyed_by_unlabelled_sentences(project, monkeypatch):
    before = notes_file(project).plan()
    offered = notes_file(project, unlabelled=5).plan()
    assert [e.run.key for e in offered.entries] == [e.run.key for e in before.entries]
    assert "none of its heads learns" in "\n".join(notes(offered))
    learner = replace(registry.head_spec("softmax"), self_trains=True)
    monkeypatch.setitem(registry.heads, "softmax", learner)
    assert {entry.run.spec.unlabelled for entry in project.plan().entries} == {5}


def test_a_dataset_without_a_universum_says_how_to_name_one(project):
    assert "set 'universum' under datasets.notes" in notes(notes_file(project).plan())[0]


def test_a_universum_without_training_examples_is_unseen():
    gold = ["oos", "oos", "oos", "pay", "pay"]
    test = tuple(Sentence(str(n), ("a",), (Annotation(label),)) for n, label in enumerate(gold))
    decisions = np.array([0, 0, 1, 0, 1])
    scores = Scores(
        labels=Labels(("oos", "pay")),
        where=np.array([(n, 0, 1) for n in range(5)]),
        probabilities=np.eye(2)[decisions],
        decisions=decisions,
    )

    def measured(train):
        dataset = Dataset("a", TEXT, "micro-f1", "oos", {"train": train, "test": test})
        return measure(dataset, test, scores)

    counts = {"unseen": 3, "unseen_rejected": 2, "known": 2, "known_rejected": 1}
    assert measured(test[3:])["unseen"] == counts
    assert "unseen" not in measured(test)
