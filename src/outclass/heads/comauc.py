"""Compositional AUC training (Yuan et al., 2022), with multi-class cross-entropy."""

import torch
from torch import Tensor

from outclass.heads.base import Candidates, cross_entropy
from outclass.heads.ova_auc import AucHead
from outclass.heads.pesg import Pdsca
from outclass.methods.heads import AucOptions
from outclass.runtime.labels import Labels


class ComAuc(AucHead):
    """Successive calls of `loss` alternate, cross-entropy first, over the same logits."""

    min_max_optimiser = Pdsca
    steps_taken: Tensor

    def __init__(self, labels: Labels, options: AucOptions | None = None):
        super().__init__(labels, options)
        self.register_buffer("steps_taken", torch.tensor(0))

    def loss(self, batch: Candidates) -> Tensor:
        self.steps_taken += 1
        return (
            cross_entropy(batch.features, batch) if self.steps_taken % 2 else self.auc_loss(batch)
        )
