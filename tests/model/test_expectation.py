"""What `fit` promises, what it learns from, and what it leaves alone."""

import random
import re
from pathlib import Path

import numpy as np
import pytest
import torch
from intents import intent_pairs
from scipy.stats import binomtest

import outclass
from outclass.cli.fit import fit
from outclass.datasets.dataset import Dataset
from outclass.datasets.spec import DatasetOptions, describe_dataset, load_dataset
from outclass.harness.runs.inputs import RunData
from outclass.harness.runs.store import Store
from outclass.harness.workflow.optimism import optimism
from outclass.harness.workflow.selection import select
from outclass.model.cross_validation import CrossValidation
from outclass.model.summary import describe_validation
from outclass.runtime.labels import Labels
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import Annotation, Sentence
from outclass.runtime.tasks import TEXT
from outclass.specify import specify

TEXTS = {"baselines": ["text-vectors"], "sizes": ["all"], "training": {"freeze": True}}


def noise(count, seed=0):
    """Texts that say nothing about their labels."""
    draw = random.Random(seed).choices
    return [(" ".join(draw("abcdefghijklmnopqrstuvwxyz", k=8)), "ab"[n % 2]) for n in range(count)]


def write(name, pairs):
    rows = "".join(f'"{text}",{label}\n' for text, label in pairs)
    Path(name).write_text(f"text,label\n{rows}", encoding="utf-8")
    return Path(name)


def promised(told):
    return int(re.search(r"of about (\d+)", told)[1])


def validated(truths, guesses, texts=None):
    names = ("(none)", *sorted(set(truths)))
    texts = [tuple(text.split()) for text in texts or dict(noise(len(truths)))]
    gold = [Sentence("", w, (Annotation(label),)) for w, label in zip(texts, truths, strict=True)]
    folds = []
    for fold in range(5):
        decisions = np.array([names.index(guess) for guess in guesses[fold::5]])
        where = np.array([[n, 0, 1] for n in range(len(decisions))])
        scores = Scores(Labels(names, "example"), where, np.eye(len(names))[decisions], decisions)
        folds.append((gold[fold::5], scores))
    return CrossValidation(Dataset("d", TEXT, "accuracy", "(none)", {"train": tuple(gold)}), folds)


def test_near_copies_are_counted_and_do_not_raise_the_promise(project, capsys):
    forms = ("{}", "{}.", "Hi, {}")
    file = write(
        "copies.csv", [(f.format(text), label) for text, label in noise(60) for f in forms]
    )
    fit(file, Path("model"), encoder=str(project.encoder))
    told = capsys.readouterr().out
    assert "near copies, kept in one fold: 120;" in told
    assert promised(told) < 65


def test_only_runs_that_part_the_copies_anew_have_new_keys(project):
    def keyed(pairs, **files):
        own = {"own": {"train": str(write("train.csv", pairs)), **files}}
        plan = project.write(own, heads=["softmax", "coolu"], **TEXTS).plan()
        return {entry.cell.head for entry in plan.entries if "copies" in entry.run.spec.content}

    plain = noise(30)
    exact, near = plain + plain[:5], [*plain, (f"Hi, {plain[0][0]}", plain[0][1])]
    others = {"dev": str(write("dev.csv", noise(9, 1))), "test": str(write("t.csv", noise(9, 2)))}
    assert keyed(plain) == set()
    assert keyed(exact) == keyed(near, **others) == {"coolu"}  # it holds sentences out
    assert keyed(near) == {"softmax", "coolu"}


def test_a_rare_label_is_not_hidden_behind_accuracy(project):
    validation = validated(["common"] * 398 + ["rare"] * 2, ["common"] * 400)
    info = describe_dataset("d", DatasetOptions(train=write("d.csv", noise(9)).resolve()))
    told = describe_validation(validation, info, quotes=False)
    assert "the mean recall of a label is only 50" in told
    assert re.search(r"0% +2  rare\n +100% +398  common", told)


def test_copies_of_a_text_count_once_and_show_its_mistake_once():
    texts = [text for text, _ in noise(10)]
    validation = validated(
        list("ab" * 5 + "a" * 20), list("bb" + "ab" * 4 + "b" * 20), texts + texts[:1] * 20
    )
    assert validation.estimate.mean == pytest.approx(0.9)
    assert [recall.share for recall in validation.recalls] == pytest.approx([0.8, 1])
    assert len(validation.mistakes()) == 1


def test_folds_that_agree_prove_no_certainty():
    mean, low, high, _ = validated(list("ab" * 5), list("ab" * 5)).estimate
    oracle = binomtest(10, 10).proportion_ci(method="wilson")
    assert (mean, low, high) == pytest.approx((1, oracle.low, 1), abs=1e-3)


@pytest.mark.parametrize(("accuracies", "truth"), [([0.7] * 12, 0.7), ([0.9, 0.6, 0.6], 0.9)])
def test_the_best_of_several_is_promised_its_true_score(accuracies, truth):
    generator, plain, corrected = np.random.default_rng(0), [], []
    for _ in range(25):
        right = generator.random((len(accuracies), 100)) < np.array(accuracies)[:, None]
        scores = [lambda weights, row=row: row @ weights / weights.sum() for row in right]
        plain.append(right.mean(1).max())
        corrected.append(plain[-1] - optimism(scores[right.mean(1).argmax()], scores, 100))
    assert np.mean(corrected) == pytest.approx(truth, abs=0.025)
    assert (np.mean(plain) > truth + 0.05) == (len(set(accuracies)) == 1)


def test_an_experiments_winner_gives_back_its_luck(project, capsys):
    own = {"own": {"train": str(write("train.csv", noise(60)))}}
    heads = ["softmax", "ova-bce", "prototypes"]
    project.write(own, heads=heads, folds=5, **TEXTS).work()
    plan, store = project.plan(), Store()
    dataset, accuracies = load_dataset("own", plan.experiment.datasets["own"], Path()), {}
    for entry in plan.entries:
        decided = Scores.load(store.open(entry.run).scores(entry.evaluations[0]))
        gold = RunData(dataset, entry.run.spec).gold(entry.evaluations[0])
        right = np.array(decided.labels.names)[decided.decisions] == [
            s.annotations[0].label for s in gold
        ]
        accuracies.setdefault(entry.cell, []).extend(right)
    best = 100 * max(map(np.mean, accuracies.values()))
    fit(project.file, Path("model"))
    told = capsys.readouterr().out
    points = int(re.search(r"after taking off (\d+)", told)[1])
    assert "did best of 3" in told
    assert promised(told) == pytest.approx(best - points, abs=1)


def test_a_trial_that_all_folds_chose_together_gives_back_its_luck(project):
    own = {"own": {"train": str(write("train.csv", noise(60)))}}
    tuning = {"trials": 3, "dev_size": 12}
    project.write(own, folds=3, tuning=tuning, **TEXTS).work()
    plan, store = project.plan(), Store()
    dataset = load_dataset("own", plan.experiment.datasets["own"], Path())
    chosen = select(plan, store, {})

    def right(run):
        clean = run.evaluations[0]
        scores, gold = (
            Scores.load(store.open(run).scores(clean)),
            RunData(dataset, run.spec).gold(clean),
        )
        return np.array(scores.labels.names)[scores.decisions] == [
            s.annotations[0].label for s in gold
        ]

    runs = [entry.run for entry in plan.entries]
    trial = runs[0].members.index(chosen.run)
    lead = np.mean([right(run.members[trial]).mean() - right(run).mean() for run in runs])
    assert specify([project.file], {}, {}).optimism == pytest.approx(max(lead, 0), abs=0.01)


def test_the_test_file_is_left_out_unless_it_is_asked_for(project, capsys):
    train, new = write("train.csv", noise(20)), [text for text, _ in noise(9, 2)]

    def answers(test, **asked):
        own = {"own": {"train": str(train), "test": str(write("test.csv", test))}}
        project.write(own, heads=["prototypes"], **TEXTS)
        return outclass.fit(project.file, **asked).predict(new)

    assert answers(noise(40, 1)) == answers(noise(9, 2)) != answers(noise(9, 2), with_test=True)
    fit(project.file, Path("model"))
    assert "on 20 sentences, and not on the test file's 9" in capsys.readouterr().out
    with pytest.raises(outclass.InputError, match="no test file of your own"):
        outclass.fit(train, encoder=project.encoder, with_test=True)


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (
            "👍",
            "👎",
            r"^4 texts, such as 'it came 👍' and 'it came 👎', .* same sub-words.*`encoder`",
        ),
        ("Us", "us", r"^4 texts.*same sub-words"),
    ],
)
def test_labels_that_the_encoder_cannot_tell_apart_are_counted(project, first, second, message):
    ends = ((first, "drink"), (second, "travel"))
    clashing = [(f"{start} {end}", label) for start in ("it came", "so") for end, label in ends]
    with pytest.warns(UserWarning, match=message):
        outclass.fit(intent_pairs(6) + clashing, encoder=project.encoder)


@pytest.mark.parametrize("method", [{}, {"baseline": "classifier", "head": "softmax"}])
def test_the_callers_generators_are_untouched(project, method):
    def draws(work):
        random.seed(1), np.random.seed(2), torch.manual_seed(3)  # noqa: NPY002
        work()
        return random.random(), np.random.random(), torch.rand(1).item()  # noqa: NPY002

    def everything():
        model = outclass.fit(intent_pairs(3), encoder=project.encoder, **method)
        model.predict(["hot tea"])
        model.save("model")
        outclass.load("model").predict(["hot tea"])

    assert draws(everything) == draws(lambda: None)


def test_the_share_of_new_topics_is_what_a_model_without_each_label_rejects(project, capsys):
    close = [(f"{text} now", "drink-now") for text, label in intent_pairs(10) if label == "drink"]
    pairs = intent_pairs(10) + close[:5] + [(text, "noise") for text, _ in noise(10)]
    fit(write("close.csv", pairs), Path("model"), encoder=str(project.encoder), universum="other")
    told, shares = capsys.readouterr().out, {}
    for hidden in ("drink", "drink-now", "travel", "noise"):
        rest = [pair for pair in pairs if pair[1] != hidden]
        model = outclass.fit(rest, encoder=project.encoder, universum="other")
        results = model.predict([text for text, label in pairs if label == hidden])
        shares[hidden] = np.mean([result["label"] == "other" for result in results])
    assert shares["travel"] > 0.3 > shares["drink-now"]
    assert f"reject roughly {np.mean(list(shares.values())):.0%} of texts" in told
    assert f"at {min(shares.values()):.0%}." in told
    column = [int(share) for share in re.findall(r"% +\d+% +(\d+)%\n", told)]
    assert column == sorted(column)
    assert column[0] == round(100 * np.mean(list(shares.values())))
