from dataclasses import replace

import numpy as np
import pytest
import torch

from outclass.datasets.dataset import Dataset
from outclass.datasets.spec import DatasetOptions, load_dataset
from outclass.encoders.loading import pretrained_encoder
from outclass.methods.setup import resolve
from outclass.methods.training import Training
from outclass.metrics.measures import measure
from outclass.runtime.decoders import decode
from outclass.runtime.errors import DivergedError, InputError
from outclass.runtime.labels import Labels
from outclass.runtime.scores import Scores, gold_labels
from outclass.runtime.sentences import Annotation, Sentence, Span
from outclass.runtime.tasks import TASKS
from outclass.training import steps
from outclass.training.checkpoint import Checkpoint
from outclass.training.loop import _clip, schedule, train
from outclass.training.model import Model
from outclass.training.stages import stages_of
from outclass.training.steps import fit


def entity(label, start, end):
    return Annotation(label, (Span(start, end),))


def trained(encoder, dataset, baseline="tagger", head="softmax", recipe="tuned", **training):
    sample = dataset.splits["train"][:12]
    setup = resolve(
        baseline, head, len(sample), recipe, training={"epochs": 2, "lr": 1e-2} | training
    )
    return fit(setup, encoder, dataset, sample, seed=0).model


def dataset_of(train, test=None, task="ner"):
    metric, universum = ("entity-f1", "O") if task == "ner" else ("micro-f1", "Other")
    return Dataset(
        "own", TASKS[task], metric, universum, {"train": train, "dev": (), "test": test or train}
    )


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return load_dataset("sample-ner", DatasetOptions(), tmp_path_factory.mktemp("downloads"))


@pytest.mark.parametrize("recipe", ["tuned", "published"])
@pytest.mark.parametrize("head", ["softmax", "ova-auc", "coolu"])
def test_test_labels_change_nothing(toy_encoder, sample, head, recipe):
    relabelled = tuple(
        replace(s, annotations=(entity("NEW", 0, 1),)) for s in sample.splits["test"]
    )
    other = replace(sample, splits={**sample.splits, "test": relabelled})
    first, second = (
        trained(toy_encoder, d, head=head, recipe=recipe, select_on_dev=True)
        for d in (sample, other)
    )
    torch.testing.assert_close(first.state_dict(), second.state_dict(), atol=0, rtol=0)
    np.testing.assert_array_equal(
        first.score(sample.splits["test"]).probabilities, second.score(relabelled).probabilities
    )


def test_awkward_sentences_are_learnt_whole(toy_encoder):
    sentences = (
        Sentence(
            "invisible",
            ("Mia", "\u200b", "visits", "Oslo"),
            (entity("PER", 0, 1), entity("LOC", 3, 4)),
        ),
        Sentence("pieces", ("Tromsdal",), (entity("LOC", 0, 1),)),
        Sentence(
            "long", ("Mia", *["and"] * 20, "Oslo"), (entity("PER", 0, 1), entity("LOC", 21, 22))
        ),
    )
    scores = trained(toy_encoder, dataset_of(sentences), epochs=60, max_length=8).score(sentences)
    assert np.bincount(scores.where[:, 0]).tolist() == [4, 1, 22]
    assert decode(sentences, scores) == list(sentences)


def test_an_argument_past_the_length_limit_reaches_the_encoder(toy_encoder):
    arguments = (Span(0, 1), Span(300, 301))
    sentences = tuple(
        Sentence(word, ("the", *["and"] * 299, word), (Annotation(label, arguments),))
        for word, label in [("hotel", "Owns"), ("staff", "Other")]
    )
    model = trained(
        toy_encoder, dataset_of(sentences, task="relation"), "entity-marker", max_length=128
    )
    model.baseline.output = torch.nn.Identity()
    first, second = model(sentences).features.chunk(2, dim=1)
    # The sentences differ only in the second argument, which the first one's window cannot see.
    torch.testing.assert_close(first[0], first[1])
    assert not torch.allclose(second[0], second[1], atol=1e-3)


def test_a_label_absent_from_training_counts_as_missed(toy_encoder):
    mia, oslo = (
        Sentence("1", ("Mia",), (entity("PER", 0, 1),)),
        Sentence("2", ("Oslo",), (entity("LOC", 0, 1),)),
    )
    dataset = dataset_of((mia,), (mia, oslo))
    scores = trained(toy_encoder, dataset, epochs=20).score((mia, oslo))
    measured = measure(dataset, (mia, oslo), scores)
    assert measured["overall"]["recall"] == 0.5
    assert measured["per_label"]["LOC"]["support"] == 1


def test_spans_are_chosen_by_probability_and_gold_comes_from_the_corpus():
    gold = [Sentence("1", tuple("abcdefg"), (entity("X", 0, 5), entity("X", 5, 7)))]
    where = np.array([(0, 0, 2), (0, 1, 4), (0, 3, 5), (0, 5, 7)])
    sure = np.array([0.6, 0.9, 0.7, 0.8])
    scores = Scores(
        Labels(("O", "X"), "span"), where, np.stack([1 - sure, sure], 1), np.ones(4, int)
    )
    assert decode(gold, scores)[0].annotations == (entity("X", 1, 4), entity("X", 5, 7))
    assert gold_labels(gold, where, scores.labels).tolist() == [0, 0, 0, 1]
    assert measure(dataset_of(gold), gold, scores)["overall"]["recall"] == 0.5


def test_the_best_dev_epoch_is_kept_and_patience_stops(toy_encoder, sample):
    model = trained(toy_encoder, sample, epochs=9, patience=2)
    qualities, seen = iter([0.1, 0.7, 0.3, 0.7]), []

    def dev_quality():
        seen.append(model.baseline.output[1].weight.detach().clone())
        return next(qualities)

    train(model, sample.splits["train"][:4], dev_quality, lambda share: None, Checkpoint())
    assert len(seen) == 4
    assert torch.equal(model.baseline.output[1].weight, seen[1])


@pytest.mark.parametrize(("head", "threshold"), [("coolu", "offset"), ("adb", "scale")])
def test_thresholds_come_from_unseen_sentences_and_weights_from_all(
    toy_encoder, sample, monkeypatch, head, threshold
):
    sentences, placed = sample.splits["train"][:12], []

    def calibrate(model, dataset, unseen):
        placed.append(unseen)
        model.head.get_buffer(threshold).fill_(-0.25)

    def weights(**options):
        setup = resolve("tagger", head, 12, head_options=options, training={"epochs": 2})
        return fit(setup, toy_encoder, sample, sentences, seed=0).model.state_dict()

    whole = weights(held_out=0) | {f"head.{threshold}": torch.tensor(-0.25)}
    monkeypatch.setattr(steps, "calibrate", calibrate)
    torch.testing.assert_close(weights(held_out=0.25), whole, atol=0, rtol=0)
    assert [len(unseen) for unseen in placed] == [3]


@pytest.mark.parametrize(
    ("head", "recipe", "epochs"),
    [
        ("coolu", "published", [9, 30]),
        ("npair-softmax", "published", [9, 30]),
        ("oecc", "published", [30, 6]),
        ("coolu", "tuned", [26, 5]),
        ("npair-softmax", "tuned", [9, 21]),
        ("oecc", "tuned", [9, 21]),
    ],
)
def test_published_phases_add_to_the_baselines_epochs_and_tuned_ones_share_them(
    toy_encoder, sample, head, recipe, epochs
):
    setup, sentences = resolve("spanner", head, 50, recipe), sample.splits["train"][:4]
    assert setup.training.epochs == 30
    model = steps.build(setup, pretrained_encoder(toy_encoder, 64, None), sample, sentences, 0)
    assert [stage.epochs for stage in stages_of(model, sentences)] == epochs


def test_divergence_is_named(toy_encoder, sample):
    with pytest.raises(DivergedError, match="lower lr"):
        trained(toy_encoder, sample, lr=1e30, epochs=4)


@pytest.mark.parametrize("fused", [True, False])
def test_clipping_equals_that_of_torch(fused):
    ours, theirs = (torch.nn.Parameter(torch.ones(3)) for _ in range(2))
    optimisers = [torch.optim.AdamW([weights], 0.1, fused=fused) for weights in (ours, theirs)]
    for size in (50.0, 0.1, 3.0):
        ours.grad, theirs.grad = (torch.tensor([size, -0.2, 0.3]) for _ in range(2))
        _clip(optimisers[0], 1.0)
        torch.nn.utils.clip_grad_norm_(theirs, 1.0)
        for optimiser in optimisers:
            optimiser.step()
    torch.testing.assert_close(ours, theirs)


def test_the_schedule_warms_up_and_decays():
    rates = [schedule(step, 6, Training(warmup=0.34)) for step in range(6)]
    assert rates == [0.5, 1, 1, 0.75, 0.5, 0.25]


def test_a_damaged_model_is_a_clear_error(toy_encoder, sample, tmp_path):
    trained(toy_encoder, sample).save(tmp_path / "model")
    (tmp_path / "model" / "weights.safetensors").write_bytes(b"cut")
    with pytest.raises(InputError, match="damaged"):
        Model.load(tmp_path / "model")
