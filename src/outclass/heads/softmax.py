"""The usual decision layer, which treats the Universum as one more class."""

from torch import Tensor

from outclass.heads.base import Candidates, Head, cross_entropy


class Softmax(Head):
    def loss(self, batch: Candidates) -> Tensor:
        return cross_entropy(batch.features, batch)
