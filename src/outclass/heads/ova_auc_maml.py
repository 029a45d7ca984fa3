"""Algorithm 2 of the AUC paper. It has no inner step, so it is label subsampling."""

import math

import torch
from torch import Tensor

from outclass.heads.base import Candidates
from outclass.heads.ova_auc import AucHead
from outclass.methods.heads import MamlOptions


class OvaAucMaml(AucHead):
    Options = MamlOptions

    def loss(self, batch: Candidates) -> Tensor:
        """The AUC-margin loss of a new random subset of the labels."""
        count = self.options.subset or math.ceil(len(self.labels) / 2)
        return self.auc_loss(batch, torch.randperm(len(self.labels))[:count].tolist())
