from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import torch
from building import about, build

from outclass.baselines.boundary_smoothing import smoothed_targets
from outclass.baselines.recurrent import run_lstm
from outclass.runtime.decoders import decode
from outclass.runtime.labels import Labels
from outclass.runtime.sentences import Sentence

WORDS = ("Mia", "de", "Vos", "left", "the", "OLD", "hotel", "at", "9")
SENTENCE = Sentence("1", WORDS, (about("X", (0, 3)),))


@pytest.mark.parametrize("count", [4, 5, 9])
def test_spanner_has_4n_minus_6_candidates_and_its_output_is_flat_and_short(toy_encoder, count):
    sentence = replace(SENTENCE, words=WORDS[:count])
    model = build("spanner", toy_encoder, [sentence])
    found = model([sentence])
    assert len(found.features) == 4 * count - 6
    assert found.weights.sum() == 1 + 0.5 * (4 * count - 7)
    everything = replace(model.score([sentence]), decisions=np.ones(4 * count - 6, int))
    spans = [entity.spans[0] for entity in decode([sentence], everything)[0].annotations]
    assert sum(map(len, spans)) == count
    assert max(map(len, spans)) <= 4
    assert not any(a.overlaps(b) for a, b in combinations(spans, 2))


def test_spanner_builds_a_span_from_its_published_parts(toy_encoder):
    spanner = build("spanner", toy_encoder, [SENTENCE]).baseline
    encoded, row = spanner.read([SENTENCE]), spanner.places(SENTENCE).index((5, 9))
    cases = spanner.cases.weight[[0, 1, 1, 3]].sum(0)
    parts = [
        encoded.first_pieces()[5],
        encoded.pieces[-1],
        spanner.piece_widths.weight[3],
        spanner.word_lengths.weight[3].relu(),
        cases,
    ]
    torch.testing.assert_close(spanner([SENTENCE]).features[row], spanner.output(torch.cat(parts)))


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ((3, 5), {(3, 5): 0.7, (2, 5): 0.075, (4, 5): 0.075, (3, 4): 0.075, (3, 6): 0.075}),
        ((3, 4), {(3, 4): 0.85, (2, 4): 0.075, (3, 5): 0.075}),
        ((0, 1), {(0, 1): 0.925, (0, 2): 0.075}),
    ],
)
def test_smoothed_targets(span, expected):
    sentence = replace(SENTENCE, annotations=(about("X", span),))
    targets = smoothed_targets(sentence, Labels(("O", "X"), "span"), 0.3, 1)
    places = [(i, j) for i in range(9) for j in range(i + 1, 10)]
    assert {
        p: t for p, t in zip(places, targets[:, 1].tolist(), strict=True) if t
    } == pytest.approx(expected)
    np.testing.assert_allclose(targets.sum(1), 1, rtol=1e-6)


def test_without_smoothing_the_loss_is_cross_entropy_summed_over_spans(toy_encoder):
    model = build("boundary-smoothing", toy_encoder, [SENTENCE], epsilon=0).train()
    found = model([SENTENCE, SENTENCE])
    expected = torch.nn.functional.cross_entropy(found.features, found.labels, reduction="sum") / 2
    torch.testing.assert_close(model.head.loss(found), expected)


def test_the_biaffine_score_follows_its_equation(toy_encoder):
    scorer = build("boundary-smoothing", toy_encoder, [SENTENCE]).baseline
    states, lengths = torch.randn(13, 200), [3, 9, 1]
    s, e, expected = scorer.starts(states), scorer.ends(states), []
    sentences = (range(0, 4), range(3, 13), range(12, 14))  # the bounds between their words
    for i, end in (span for bounds in sentences for span in combinations(bounds, 2)):
        width = scorer.widths.weight[min(end - 1 - i, 3)]
        linear = scorer.linear @ torch.cat([s[i], e[end - 1], width])
        expected.append(s[i] @ scorer.bilinear @ e[end - 1] + linear + scorer.bias)
    torch.testing.assert_close(scorer.score(states, lengths), torch.stack(expected))


def test_an_lstm_over_a_batch_equals_one_over_each_sequence():
    lstm, lengths = torch.nn.LSTM(3, 4, 2, bidirectional=True), [2, 5, 1, 5]
    rows = torch.randn(13, 3)
    expected = torch.cat([lstm(part)[0] for part in rows.split(lengths)])
    torch.testing.assert_close(run_lstm(lstm, rows, lengths), expected)
