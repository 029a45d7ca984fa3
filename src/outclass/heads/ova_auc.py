"""One-vs-all AUC maximisation: Algorithm 1 of the low-resource NER paper."""

from functools import partial

import torch
from torch import Tensor
from torch.optim import Optimizer

from outclass.heads.auc_margin import AucMargin, closed_form_auc_margin
from outclass.heads.base import Candidates, Head, Loss, OneVsAll, ParameterGroups, Phase, adamw
from outclass.heads.pesg import Pesg
from outclass.methods.heads import AucOptions, OvaAucOptions
from outclass.methods.training import Training
from outclass.runtime.errors import InputError
from outclass.runtime.labels import Labels


class AucHead(OneVsAll):
    """What the AUC heads share: the loss in either form, and the optimiser that goes with it."""

    Options = AucOptions
    min_max_optimiser = Pesg

    def __init__(self, labels: Labels, options: AucOptions | None = None):
        super().__init__(labels, options)
        self.min_max = AucMargin(len(labels), self.options.margin)
        if self.options.activation and labels.multi_label:
            raise InputError(
                "a softmax gives a text one label, and these texts may have several. "
                "Leave out the option activation."
            )

    def log_odds(self, batch: Candidates) -> Tensor:
        """The sigmoid of a softmax's log odds is that softmax, so the scores follow."""
        return (Head if self.options.activation else OneVsAll).log_odds(self, batch)

    def auc_loss(self, batch: Candidates, chosen: list[int] | None = None) -> Tensor:
        """The sum over the `chosen` labels, or over all."""
        scores, targets = self.scores(batch), batch.targets(len(self.labels))
        active = torch.zeros_like(self.min_max.active)
        active[slice(None) if chosen is None else chosen] = True
        if self.options.optimiser == "pesg":
            return self.min_max(scores, targets, active, batch.weights)
        losses = closed_form_auc_margin(scores, targets, self.options.margin, batch.weights)
        return losses[active].sum()

    def optimiser(self, groups: ParameterGroups, training: Training) -> Optimizer:
        if self.options.optimiser == "adamw":
            return adamw(groups, training)
        return self.min_max_optimiser(
            groups,
            self.min_max,
            weight_decay=training.weight_decay,
            proximal=self.options.proximal,
            anchor=self.options.anchor,
        )

    def steps(self) -> list[Loss]:
        return [self.loss]

    def phases(self) -> list[Phase]:
        return [Phase("training", self.steps(), optimiser=self.optimiser)]


class OvaAuc(AucHead):
    Options = OvaAucOptions

    def loss(self, batch: Candidates) -> Tensor:
        return self.auc_loss(batch)

    def steps(self) -> list[Loss]:
        if not self.options.grouped:
            return [self.loss]
        return [partial(self.auc_loss, chosen=group) for group in self.labels.groups().values()]
