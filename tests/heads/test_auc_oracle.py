"""The AUC losses and optimisers against LibAUC's v1, and Algorithms 1 and 2."""

from copy import deepcopy

import pytest
import torch
from libauc.losses.auc import AUCMLoss, CompositionalAUCLoss
from libauc.optimizers import PDSCA, PESG

from outclass.heads import (
    AucMargin,
    AucOptions,
    Candidates,
    ComAuc,
    Labels,
    MamlOptions,
    OvaAuc,
    OvaAucMaml,
    OvaAucOptions,
    OvaBce,
    Pdsca,
    Pesg,
)
from outclass.heads.auc_margin import closed_form_auc_margin
from outclass.methods.training import Training

TAGS = Labels(("O", "B-A", "I-A", "B-B", "I-B"), "token")


@pytest.mark.parametrize("compositional", [False, True])
def test_twenty_steps_follow_libauc(compositional):
    torch.manual_seed(0)
    ours = torch.nn.Sequential(torch.nn.Linear(6, 4), torch.nn.Linear(4, 1), torch.nn.Sigmoid())
    theirs, loss = deepcopy(ours), AucMargin(1)
    settings = {"lr": 0.1, "weight_decay": 1e-4}
    optimiser = (Pdsca if compositional else Pesg)(
        [*ours.parameters(), *loss.parameters()], loss, **settings
    )
    oracle_loss = (CompositionalAUCLoss if compositional else AUCMLoss)(version="v1")
    oracle = (PDSCA if compositional else PESG)(
        theirs.parameters(),
        oracle_loss,
        momentum=0,
        epoch_decay=0.002,
        verbose=False,
        device="cpu",
        **settings,
    )
    # Both draw the anchor at random, so they are given the same one.
    for weight, anchor in zip(optimiser.param_groups[0]["params"], oracle.model_ref, strict=False):
        optimiser.state[weight]["anchor"] = anchor.clone()

    for step in range(20):
        inputs = 40 * torch.randn(32, 6) if step == 5 else torch.randn(32, 6)  # one is clipped
        targets = (inputs[:, :1] > 0.5).float()
        optimiser.zero_grad()
        oracle.zero_grad()
        oracle_loss.alpha.grad = None  # LibAUC's zero_grad misses it
        if compositional and step % 2 == 0:
            value = torch.nn.functional.binary_cross_entropy(ours(inputs), targets)
        else:
            value = loss(ours(inputs), targets)
        expected = oracle_loss(theirs(inputs), targets)
        (value + expected.sum()).backward()
        optimiser.step()
        oracle.step()
        torch.testing.assert_close(
            [value, loss.a, loss.b, loss.alpha, *ours.parameters()],
            [expected.sum(), oracle_loss.a, oracle_loss.b, oracle_loss.alpha, *theirs.parameters()],
            atol=1e-5,
            rtol=0,
        )


@pytest.mark.parametrize("margin", [1.0, 0.1])
def test_at_its_saddle_point_the_loss_equals_its_closed_form(margin):
    torch.manual_seed(0)
    targets = (torch.rand(200, 3) < torch.tensor([0.1, 0.3, 0.6])).float()
    scores = (torch.rand(200, 3) + targets) / 2
    loss, p = AucMargin(3, margin), targets.mean(0)
    with torch.no_grad():
        loss.a.copy_((scores * targets).mean(0) / p)
        loss.b.copy_((scores * (1 - targets)).mean(0) / (1 - p))
        loss.alpha.copy_((margin - loss.a + loss.b).clamp(min=0))
    expected = p * (1 - p) * closed_form_auc_margin(scores, targets, margin)
    torch.testing.assert_close(loss(scores, targets), expected.sum())


def steps_of(head, count):
    """For each step as the loop takes it: the labels whose logits, and whose a, b or α, moved."""
    torch.manual_seed(0)
    features = torch.randn(20, 5, requires_grad=True)
    (phase,) = head.phases()
    optimiser = phase.optimiser([{"params": [features, *head.parameters()], "lr": 0.1}], Training())
    for loss in list(phase.losses) * count:
        before = torch.stack(list(head.min_max.state_dict().values()))
        optimiser.zero_grad()
        loss(Candidates(features, torch.arange(20) % 5)).backward()
        optimiser.step()
        moved = (before != torch.stack(list(head.min_max.state_dict().values()))).any(0)
        yield features.grad.any(0).nonzero()[:, 0].tolist(), moved.nonzero()[:, 0].tolist()


def test_algorithm_1_steps_through_the_b_i_and_o_groups():
    steps = list(steps_of(OvaAuc(TAGS, OvaAucOptions(optimiser="pesg", grouped=True)), 2))
    assert steps == [(group, group) for group in ([1, 3], [2, 4], [0])] * 2


def test_algorithm_2_steps_on_random_subsets():
    steps = list(steps_of(OvaAucMaml(TAGS, MamlOptions(optimiser="pesg", subset=2)), 100))
    assert all(len(logits) == 2 and logits == scalars for logits, scalars in steps)
    assert len({tuple(logits) for logits, _ in steps}) == 10


def test_compositional_steps_alternate_and_cross_entropy_leaves_the_scalars():
    steps = steps_of(ComAuc(TAGS, AucOptions(optimiser="pesg")), 4)
    assert [len(scalars) for _, scalars in steps] == [0, 5, 0, 5]
    batch = Candidates(torch.tensor([[1.0, 3, 0, 0, 0]]), torch.tensor([1]))
    assert ComAuc(TAGS).loss(batch) == -batch.features.log_softmax(1)[0, 1]


def test_binary_cross_entropy_by_hand():
    scores = torch.tensor([[0.8, 0.3]])
    loss = OvaBce(Labels(("other", "a"))).loss(Candidates(scores.logit(), torch.tensor([1])))
    torch.testing.assert_close(loss, -torch.tensor(0.2 * 0.3).log())
