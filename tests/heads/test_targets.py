"""Every head that learns by a loss honours a baseline's soft targets and weights."""

import numpy as np
import pytest
import torch

from outclass.heads import Candidates, Labels
from outclass.methods.registry import heads

LABELS = Labels(("O", "B-A", "B-B"), "token")
GOLD = torch.tensor([1, 0, 2, 0] * 2)  # two sentences with the same tags
WHERE = np.array([(sentence, word, word + 1) for sentence in (0, 1) for word in range(4)])
LEARNING = [spec for spec in heads.values() if not (spec.full_batch or spec.derived_from)]


@pytest.mark.parametrize("recipe", ["tuned", "published"])
@pytest.mark.parametrize("spec", LEARNING, ids=lambda spec: spec.name)
def test_soft_targets_and_weights_reach_the_loss(spec, recipe):
    # The boundary loss is defined on gold labels alone.
    options = {"boundary_loss": False} if spec.name == "coolu" else {}

    def loss(order=range(8), **given):
        torch.manual_seed(0)
        head = spec.load()(LABELS, spec.options(**{**spec.recipe(recipe).options, **options}))
        rows = torch.randn(8, head.width)
        if start := head.phases()[-1].start:
            start(Candidates(rows, GOLD))
        batch = Candidates((rows + torch.randn_like(rows))[list(order)], GOLD, WHERE, **given)
        return [head.loss(batch).item() for _ in range(2)]  # comauc alternates between two

    hard, plain = torch.eye(3)[GOLD], loss()
    assert loss(soft_targets=hard, weights=torch.ones(8)) == pytest.approx(plain, rel=1e-4)
    # Soft targets that name other labels count in place of the gold ones.
    swapped = loss(soft_targets=hard[[2, 1, 0, 3, 6, 5, 4, 7]] * 0.8 + 0.2 / 3)
    assert all(a != pytest.approx(b, rel=1e-3) for a, b in zip(swapped, plain, strict=True))
    # A sentence of weight two is that sentence twice, and one of weight zero is not there.
    first_only = loss(weights=torch.tensor([2.0] * 4 + [0.0] * 4))
    assert first_only == pytest.approx(loss(order=[0, 1, 2, 3] * 2), rel=1e-4)
    assert first_only != pytest.approx(plain, rel=1e-3)
