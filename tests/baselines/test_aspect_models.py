import math
from dataclasses import replace

import pytest
import torch
from building import about, build

from outclass.baselines.scapt_pretraining import positions_to_mask, supervised_contrastive
from outclass.encoders.vectors import read_vectors
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import Sentence
from outclass.runtime.subwords import Text
from outclass.training.model import Model

TEA = ("good", "tea", ",", "cold", "tea")
CATEGORIES = [
    Sentence("1", TEA, (about("good", category="food"), about("bad", category="staff"))),
    Sentence("2", ("Good", "room"), (about("good", category="food"),)),
]
TERMS = [
    Sentence(str(n), (*TEA, word), (about(label, (1, 2)),))
    for n, (word, label) in enumerate(
        [("here", "good"), ("again", "bad"), ("too", "good"), ("now", "bad")]
    )
]


def test_ac_mimlln_weighs_word_logits_by_the_detectors_attention(toy_encoder):
    model = build("ac-mimlln", toy_encoder, CATEGORIES)
    attention, presence, sentiments = model.baseline.analyse(CATEGORIES)
    found = model(CATEGORIES)
    for row, (sentence, category, words) in enumerate([(0, 1, 5), (0, 2, 5), (1, 1, 2)]):
        alpha = attention[sentence, category, :words]
        assert alpha.sum().item() == pytest.approx(1)
        expected = sum(a * q for a, q in zip(alpha, sentiments[sentence], strict=False))
        torch.testing.assert_close(found.features[row], expected)

    losses = torch.nn.functional.cross_entropy(found.features, found.labels, reduction="none")
    torch.testing.assert_close(model.head.loss(found), (losses[0] + losses[2]) / 2 + losses[1])
    right = torch.tensor([[1.0, 1], [1, -1]]) * presence[:, 1:]
    torch.testing.assert_close(found.auxiliary_loss, -right.sigmoid().log().sum() / 2)
    # The same attention serves both tasks, so each loss trains it.
    for loss in (found.auxiliary_loss, losses.sum()):
        assert torch.autograd.grad(loss, model.baseline.queries, retain_graph=True)[0].any()
    assert model.head.loss(model(CATEGORIES[1:])).isfinite()


def test_glove_vectors_are_read_and_saved_with_the_model(toy_encoder, tmp_path):
    file = tmp_path / "glove.txt"
    file.write_text("good 1 2\nGood 9 9\n. . . 8 8\ntea 3 -4e-1\nroom 5 6\n")
    model = build("ac-mimlln", toy_encoder, CATEGORIES, vectors=file, vocabulary=2)
    model.save(tmp_path / "model")
    file.unlink()
    vectors = Model.load(tmp_path / "model").baseline.embed(
        [Sentence("1", ("Good", "tea", "room"))]
    )
    torch.testing.assert_close(vectors, torch.tensor([[1, 2], [3, -0.4], [0, 0]]))


@pytest.mark.parametrize("line", ["tea 3", "tea 3 x", "tea 1 2 3", "tea 1 nan"])
def test_a_bad_vector_names_its_line(tmp_path, line):
    (tmp_path / "glove.txt").write_text(f"good 1 2\n{line}\n")
    with pytest.raises(InputError, match=r":2: expected a word and 2 numbers"):
        read_vectors(tmp_path / "glove.txt", 10)


def test_scapts_three_losses_reach_the_encoder_and_reconstruction_only_through_cls(toy_encoder):
    scapt = build("scapt", toy_encoder, TERMS).baseline
    objective, seen, encode = scapt.pretraining(TERMS).loss, [], scapt.encoder.encode
    scapt.encoder.encode = lambda texts: seen.append(encode(texts)) or seen[-1]
    losses = objective.losses(TERMS)

    def reaches(loss, value):
        (gradient,) = torch.autograd.grad(loss, value, retain_graph=True, allow_unused=True)
        return gradient is not None and bool(gradient.any())

    weight = scapt.encoder.model.encoder.layer[0].output.dense.weight
    assert all(reaches(loss, weight) for loss in losses)
    assert reaches(losses.reconstruction, seen[0].summaries)
    assert not reaches(losses.reconstruction, seen[0].pieces)


def test_scapts_decoder_cannot_see_what_it_predicts(toy_encoder):
    objective = build("scapt", toy_encoder, TERMS).baseline.pretraining(TERMS).loss.eval()
    first, second = (
        objective._decode(torch.tensor([5, 6, word, 8]), [4], torch.ones(1, 32)) for word in (7, 9)
    )
    assert torch.isclose(first, second, atol=1e-6).all(1).tolist() == [True, True, True, False]


def test_scapt_masks_aspects_first(toy_encoder):
    pieces = build("scapt", toy_encoder, TERMS).baseline.encoder.splitter.split(Text(TEA))
    assert all(positions_to_mask(TERMS[0], pieces).tolist() == [1] for _ in range(20))


def test_the_contrastive_loss_by_hand():
    vectors = torch.tensor([[2.0, 0], [1, 0.0], [1, 0.1], [5, 0.5], [9, 9]])
    cosine = 1 / math.hypot(1, 0.1)
    expected = math.log(1 + 2 * math.exp((cosine - 1) / 0.07))
    assert supervised_contrastive(vectors, ["a", "a", "b", "b", None]).item() == pytest.approx(
        expected, rel=1e-4
    )
    assert supervised_contrastive(vectors, ["a", "a", "a", "b", None]) == 0


@pytest.mark.parametrize("name", ["scapt", "classifier"])
def test_a_repeated_aspect_word_is_addressed_by_offset(toy_encoder, name):
    model = build(name, toy_encoder, TERMS)
    moved = replace(TERMS[0], annotations=(about("good", (4, 5)),))
    assert not torch.allclose(model([TERMS[0]]).features, model([moved]).features, atol=1e-3)
