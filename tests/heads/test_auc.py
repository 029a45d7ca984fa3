import pytest
import torch

from outclass.heads import Candidates, Labels, OvaAuc, OvaAucOptions
from outclass.heads.auc_margin import AucMargin, closed_form_auc_margin
from outclass.heads.pesg import Pesg
from outclass.runtime.errors import InputError

SCORES = [[0.9], [0.6], [0.4], [0.3], [0.1]]
TARGETS = torch.tensor([[1.0], [1], [0], [0], [0]])


def test_one_pesg_step_gives_the_reference_values():
    scores, loss = torch.tensor(SCORES, requires_grad=True), AucMargin(1)
    with torch.no_grad():
        loss.a[0], loss.b[0], loss.alpha[0] = 0.5, 0.2, 0.3
    optimiser = Pesg([scores, *loss.parameters()], loss, weight_decay=0, proximal=0)
    value = loss(scores, TARGETS)
    value.backward()
    optimiser.step()
    assert value.item() == pytest.approx(0.078)
    assert scores[:, 0].tolist() == pytest.approx([0.8976, 0.6048, 0.3920, 0.2936, 0.0968])
    assert [loss.a.item(), loss.b.item(), loss.alpha.item()] == pytest.approx(
        [0.512, 0.2032, 0.37824]
    )


def test_the_closed_form_is_the_mean_squared_shortfall_over_pairs():
    scores = torch.tensor(SCORES)
    pairs = (1 - scores[:2] + scores[2:].T).square().mean()
    torch.testing.assert_close(closed_form_auc_margin(scores, TARGETS)[0], pairs)


@pytest.mark.parametrize("optimiser", ["adamw", "pesg"])
@pytest.mark.parametrize("labels", [[0, 0], [1, 1], [0, 1]])
def test_saturated_scores_and_one_class_batches_stay_finite(optimiser, labels):
    head = OvaAuc(Labels(("other", "a")), OvaAucOptions(optimiser=optimiser))
    features = torch.tensor([[30.0, 30], [-1, -1]], requires_grad=True)
    loss = head.loss(Candidates(features, torch.tensor(labels)))
    loss.backward()
    assert loss.isfinite()
    assert features.grad.isfinite().all()
    if optimiser == "pesg" and labels[0] == labels[1]:
        assert loss == 0


@pytest.mark.parametrize("scale", [1, 100])
def test_with_a_softmax_the_loss_and_its_gradient_are_those_of_its_probabilities(scale):
    labels, gold = Labels(("other", "a", "b")), torch.tensor([0, 0, 1, 2, 2, 0])
    head = OvaAuc(labels, OvaAucOptions(activation="softmax"))
    features = scale * torch.randn(6, 3, generator=torch.Generator().manual_seed(0))
    batch, shares = Candidates(features.requires_grad_(), gold), features.softmax(1)
    expected = sum(
        (1 - shares[gold == k, k, None] + shares[gold != k, k]).square().mean() for k in range(3)
    )
    torch.testing.assert_close(head.scores(batch), shares)
    torch.testing.assert_close(head.loss(batch), expected)
    torch.testing.assert_close(
        torch.autograd.grad(head.loss(batch), features), torch.autograd.grad(expected, features)
    )


def test_a_softmax_is_refused_for_texts_with_several_labels():
    with pytest.raises(InputError, match="may have several"):
        OvaAuc(Labels(("other", "a", "b"), "text"), OvaAucOptions(activation="softmax"))


def test_a_label_absent_from_the_batch_is_pushed_down():
    loss = closed_form_auc_margin(torch.tensor([[0.2], [0.4]]), torch.zeros(2, 1))
    assert loss.item() == pytest.approx((0.2**2 + 0.4**2) / 2)


def test_pesg_needs_the_parameters_of_its_loss():
    with pytest.raises(ValueError, match="loss's parameters"):
        Pesg([torch.zeros(1, requires_grad=True)], AucMargin(1))
