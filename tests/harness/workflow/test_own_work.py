"""Cross-validation, tuning, plug-ins, other tools' predictions, and models to keep."""

import json
import shutil
import sys

import numpy as np
import pytest
from building import about
from hypothesis import given
from hypothesis import strategies as st
from projects import LEARNS, ROOT
from seqeval.metrics import f1_score

import outclass
from outclass.cli.fit import fit
from outclass.cli.init import init
from outclass.cli.predict import predict
from outclass.datasets.catalogue import PACKAGE_DATA
from outclass.datasets.folds import fold_members
from outclass.datasets.storage import read_dataset
from outclass.files import write_text
from outclass.formats import read_file
from outclass.harness.experiment.starter import assign_splits
from outclass.harness.runs.inputs import RunData
from outclass.harness.runs.store import Store
from outclass.harness.workflow.selection import select
from outclass.methods import registry
from outclass.methods.registry import load_entry_points
from outclass.runtime.errors import InputError
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import Sentence
from outclass.runtime.tags import to_tags

NER = PACKAGE_DATA / "sample/ner"
TUNING = {"trials": 3, "dev_size": 20}


@pytest.fixture(autouse=True)
def forget_plugins():
    yield
    for known in (registry.heads, registry.baselines):
        for name in [name for name, spec in known.items() if spec.source]:
            del sys.modules[known.pop(name).load().__module__]


def write_tags(path, sentences, tags):
    rows = (
        "".join(f"{w} {t}\n" for w, t in zip(s.words, ts, strict=True))
        for s, ts in zip(sentences, tags, strict=True)
    )
    path.write_text("\n".join(rows))


@given(st.lists(st.integers(0, 30), min_size=1, max_size=60), st.integers(2, 6), st.integers(0, 2))
def test_folds_cover_all_once_keep_copies_together_and_spread_labels(numbers, folds, repeat):
    sentences = [Sentence("", (str(n),), (about("ab"[n % 2], (0, 1)),)) for n in numbers]
    parts = [fold_members(sentences, folds, repeat * folds + fold) for fold in range(folds)]
    assert sorted(n for part in parts for n in part) == list(range(len(numbers)))
    distinct = [{numbers[n] for n in part} for part in parts]
    assert sum(map(len, distinct)) == len(set(numbers))
    assert np.ptp([sum(n % 2 for n in part) for part in distinct]) <= 1


def test_a_fold_is_in_neither_the_sample_nor_the_tuning_data(project):
    study = {
        "sizes": ["all"],
        "folds": 2,
        "tuning": TUNING,
        "robustness": {"transformations": ["swap-entity"]},
    }
    project.write({"notes": {"train": str(NER / "train.conll")}}, **study).work(page=True)
    dataset = read_dataset(next(project.folder.glob("results/datasets/*")))
    entry = project.plan().entries[0]
    data, (clean, swapped) = RunData(dataset, entry.run.spec), entry.evaluations
    parts = [data.sample, data.sentences(entry.run.dev), data.sentences(clean)]
    assert [len(part) for part in parts] == [80, 20, 100]
    assert len(set().union(*parts)) == 200
    assert [parts[2][n].id for n in data.origins(swapped)] == [
        s.id for s in data.sentences(swapped)
    ]
    assert set(project.table("runs").status) == {"ok"}


def test_tuning_takes_the_best_trial_on_dev_and_survives_one_that_diverges(project):
    spaces = {"softmax": {"training": {"lr_scale": [1e30, 100]}}}
    training = LEARNS | {"lr": 1e-4, "head_lr": 1e-4}
    same = dict.fromkeys(("train", "dev", "test"), str(NER / "dev.conll"))
    tuning = TUNING | {"spaces": spaces}
    project.write({"own": same}, sizes=["all"], training=training, tuning=tuning).compute()
    run, store = project.plan().entries[0].run, Store()
    trials = {t.spec.setup.training.lr_scale: store.open(t) for t in run.members}
    assert trials[1e30] is None
    dev = {
        scale: trials[scale].read("metrics")["tuning-20"]["overall"]["f1"] for scale in (None, 100)
    }
    assert dev[100] > dev[None]
    assert project.table("tuning")[["chosen", "dev_value"]].values.tolist() == [
        ["lr_scale=100.0", pytest.approx(dev[100])]
    ]
    ours, best = (
        Scores.load(one.scores(run.evaluations[0])) for one in (store.open(run), trials[100])
    )
    np.testing.assert_array_equal(ours.probabilities, best.probabilities)
    assert select(project.plan(), store, {}).run.spec.setup.training.lr_scale == 100


def test_every_head_must_have_as_many_trials(project):
    project.write(
        heads=["softmax", "coolu"], tuning=TUNING | {"spaces": {"coolu": {"dimension": [4]}}}
    )
    with pytest.raises(InputError, match="coolu has only 2 settings to try"):
        project.plan()


def test_a_head_without_a_learning_rate_needs_its_own_trials(project):
    project.write(baselines=["word-vectors"], heads=["two-stage"], tuning=TUNING)
    with pytest.raises(InputError, match="no learning rate to try"):
        project.plan()


def test_editing_a_plugin_reruns_only_its_cells_and_its_model_asks_for_trust(project):
    plugin = project.folder / "focal.py"
    shutil.copy(ROOT / "examples/focal.py", plugin)
    project.write(top={"plugins": ["focal.py"]}, heads=["softmax", "focal"]).work()
    plugin.write_text(plugin.read_text().replace("1e-6", "1e-5"))
    assert [run.spec.setup.head.name for run in project.work()] == ["focal"]

    fit(project.file, project.folder / "model", head="focal")
    plugin.unlink()
    del sys.modules[registry.heads.pop("focal").load().__module__]
    with pytest.raises(InputError, match="trust"):
        outclass.load("model")
    assert outclass.load("model", trust_plugins=True).predict("Hello")[0]["text"] == "Hello"


def test_an_entry_point_adds_a_baseline(project, monkeypatch):
    shutil.copy(ROOT / "examples/mean_tagger.py", project.folder)
    (info := project.folder / "extra-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: extra\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[outclass.plugins]\nextra = mean_tagger\n")
    monkeypatch.syspath_prepend(project.folder)
    load_entry_points.cache_clear()
    outclass.check_contract("mean-tagger", "crf")
    assert project.write(baselines=["mean-tagger"]).plan().entries[0].run.spec.setup.baseline.source


@pytest.mark.parametrize(
    ("code", "message"),
    [("x = 1\n1 / 0\n", "p.py:2: .*ZeroDivision"), ("def (", "p.py:1: .*Syntax")],
)
def test_a_broken_plugin_names_its_line(project, code, message):
    (project.folder / "p.py").write_text(code)
    with pytest.raises(InputError, match=message):
        project.write(top={"plugins": "p.py"}).plan()


def test_another_tools_predictions_join_the_comparison(project):
    test = read_file(NER / "test.conll").sentences
    gold = [to_tags(sentence) for sentence in test]
    guesses = [
        [["O" if tag.endswith(kind) else tag for tag in tags] for tags in gold]
        for kind in ("PER", "LOC")
    ]
    for number, tags in enumerate(guesses):
        write_tags(project.folder / f"{number}.conll", test, tags)
    external = [{"name": "rival", "size": 10, "predictions": ["0.conll", "1.conll"]}]
    project.write(partitions=2, external=external).work(page=True)
    runs = (
        project.table("runs")
        .query("metric == 'f1'")
        .pivot(index="partition", columns="head", values="value")
    )
    assert runs.rival.tolist() == pytest.approx([f1_score(gold, tags) for tags in guesses])
    row = project.table("comparisons").query("metric == 'f1'").iloc[0]
    assert (row["head"], row.difference) == (
        "rival",
        pytest.approx((runs.rival - runs.softmax).mean()),
    )


def test_scores_on_a_test_split_never_choose_the_model(project):
    project.write(heads=["crf", "softmax"], reference="softmax").compute()
    (entry, *_), _, reason, _ = select(project.plan(), Store(), {})
    assert (entry.cell.head, reason[:13]) == ("softmax", "the reference")


SEMEVAL = '{}\t"<e1>Ada</e1> {} <e2>Acme Ltd</e2>"\n{}\n\n'
TERM = (
    "<sentence><text>The tea was {}</text><aspectTerms>"
    '<aspectTerm term="tea" polarity="{}" from="4" to="7"/></aspectTerms></sentence>'
)
TERMS = TERM.format("cold", "negative") + TERM.format("here", "neutral")


@pytest.mark.parametrize(
    ("baseline", "content", "text", "expected"),
    [
        (
            "tagger",
            "Zoë B-PER\nleft O\nNew B-LOC\nYork I-LOC\n",
            "Zoë  left New York",
            {
                "entities": [
                    {"label": "PER", "start": 0, "end": 3, "text": "Zoë"},
                    {"label": "LOC", "start": 10, "end": 18, "text": "New York"},
                ]
            },
        ),
        (
            "spanner",
            "Zoë O\nleft O\nNew B-LOC\nYork I-LOC\n",
            "Zoë left New\tYork",
            {"entities": [{"label": "LOC", "start": 9, "end": 17, "text": "New\tYork"}]},
        ),
        (
            "a-gcn",
            SEMEVAL.format(1, "joined", "Works") + SEMEVAL.format(2, "sued", "Other"),
            "<e1>Ada</e1> joined <e2>Acme Ltd</e2>",
            {
                "relations": [
                    {
                        "label": "Works",
                        "arguments": [
                            {"start": 0, "end": 3, "text": "Ada"},
                            {"start": 11, "end": 19, "text": "Acme Ltd"},
                        ],
                    }
                ]
            },
        ),
        (
            "classifier",
            f"<sentences>{TERMS}</sentences>",
            "The <aspect>tea</aspect> was cold",
            {"aspects": [{"label": "negative", "start": 4, "end": 7, "text": "tea"}]},
        ),
        (
            "classifier",
            "sentence1,sentence2,label\nit is,a room,entails\nit is,a car,neutral\n",
            ("it is", "a room"),
            {"label": "entails"},
        ),
    ],
)
def test_a_kept_model_labels_raw_text(project, baseline, content, text, expected):
    (project.folder / "data.txt").write_text(content)
    study = {"baselines": [baseline], "sizes": ["all"], "training": LEARNS | {"epochs": 60}}
    project.write({"own": {"train": "data.txt", "test": "data.txt"}}, **study)
    fit(project.file, project.folder / "model")
    with pytest.raises(InputError, match="--overwrite"):
        fit(project.file, project.folder / "model")
    result, blank = outclass.load(shutil.move("model", "moved")).predict([text, " "])
    scores = []
    plain = json.loads(
        json.dumps(result), object_hook=lambda d: scores.append(d.pop("score", 1)) or d
    )
    assert {key: plain[key] for key in expected} == expected
    assert 0.5 < min(scores) <= max(scores) <= 1
    assert not blank[next(iter(expected))]


def test_init_quotes_what_it_writes_and_overwrites_nothing(project):
    data = project.folder / "it's #1: my.csv"
    data.write_text(
        "text,label\n" + "".join(f"row {n},{'no' if n % 2 else 'yes'}\n" for n in range(30))
    )
    with pytest.raises(InputError, match="Did you mean 'no'"):
        init([data], project.file, universum="No")
    init([data], project.file, universum="no")
    (info,) = project.plan().datasets.values()
    assert (info.task.name, info.universum, info.sentences["train"]) == ("text", "no", 30)
    with pytest.raises(InputError, match="exists"):
        init([data], project.file, universum="no")


def test_init_tells_splits_by_name():
    files = [NER / f"{split}.conll" for split in ("dev", "test", "train")]
    assert assign_splits(files) == {path.stem: path for path in files}
    semeval = {path.stem: path.with_name(f"semeval-{path.name}") for path in files}
    assert assign_splits(list(semeval.values())) == semeval


def test_no_command_replaces_a_folder_of_the_users(project):
    (folder := project.folder / "mine").mkdir()
    for name in ("model.json", "notes.md"):
        (folder / name).write_text("keep")
    with pytest.raises(InputError, match="not just the model"):
        fit(project.write().file, folder, overwrite=True)
    with pytest.raises(InputError, match="is a folder"):
        predict(folder, folder / "notes.md", out=folder)
    with pytest.raises(IsADirectoryError):
        write_text(folder, "text")
    assert [path.read_text() for path in folder.iterdir()] == ["keep"] * 2


def test_a_trial_that_fails_by_accident_does_not_just_lose(project):
    project.write(tuning=TUNING).with_fault("""
        from outclass.harness.workflow import execute

        def train(run, *rest, real=execute._train):
            if run.spec.setup.training.lr_scale == 2:
                raise MemoryError
            return real(run, *rest)

        execute._train = train
    """).work()
    assert set(project.table("runs").status) == {"failed"}
    project.write(tuning=TUNING).work()
    assert set(project.table("runs").status) == {"ok"}


def test_a_share_that_a_fold_cannot_give_is_skipped(project):
    notes = {"notes": {"train": str(NER / "train.conll")}}
    project.write(notes, sizes=[80], folds=2, entity_share=[0.07, 0.13]).compute()
    assert set(project.table("runs").status) == {"ok"}
    assert project.table("skipped").what.tolist() == ["entity share 0.07 at size 80 of notes"]
