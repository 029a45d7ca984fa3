"""Every registered baseline and head is held to the contract, with no list to keep here."""

import pytest
import torch

from outclass.heads.softmax import Softmax
from outclass.methods.registry import baselines, heads
from outclass.training.contract import check_contract, covering_pairs, suitable_datasets

# Every head on one baseline of each kind, and every baseline under three unlike heads.
KINDS, UNLIKE = (
    ("tagger", "spanner", "entity-marker", "classifier", "text-words"),
    ("softmax", "ova-auc", "coolu"),
)
PAIRS = [
    (baseline, head)
    for baseline in baselines
    for head in heads
    if (baseline in KINDS or head in UNLIKE or heads[head].full_batch)
    and suitable_datasets(baseline, head)
]


@pytest.mark.parametrize(("baseline", "head"), PAIRS)
def test_contract(baseline, head):
    check_contract(baseline, head)


def test_they_include_the_pairs_of_the_device_check():
    assert set(covering_pairs()) <= set(PAIRS)


UNSAVED = []


def scores_from_unsaved_state(head, batch):
    if head not in UNSAVED:
        UNSAVED.append(head)
    return torch.full_like(batch.features, 1 / (1 + UNSAVED.index(head)))


@pytest.mark.parametrize(
    ("method", "broken", "complaint"),
    [
        ("loss", lambda self, batch: batch.features.sum() * 0, "scores only"),
        ("scores", lambda self, batch: batch.features.softmax(0), "differently in a batch"),
        ("scores", scores_from_unsaved_state, "saved"),
    ],
)
def test_a_broken_head_fails_it(monkeypatch, method, broken, complaint):
    monkeypatch.setattr(Softmax, method, broken)
    with pytest.raises(AssertionError, match=complaint):
        check_contract("tagger", "softmax")
