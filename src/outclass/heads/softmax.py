"""The usual decision layer, which treats the Universum as one more class."""

from torch import Tensor, nn

from outclass.heads.base import Candidates, Head, cross_entropy
from outclass.methods.heads import SoftmaxOptions
from outclass.runtime.labels import Labels


class Softmax(Head):
    """With a `dimension`, the rows have that width and a linear map makes them logits."""

    Options = SoftmaxOptions

    def __init__(self, labels: Labels, options: SoftmaxOptions | None = None):
        super().__init__(labels, options)
        self.output = (
            nn.Linear(self.width, len(labels)) if self.options.dimension else nn.Identity()
        )

    @property
    def width(self) -> int:
        return self.options.dimension or len(self.labels)

    def logits(self, batch: Candidates) -> Tensor:
        return self.output(batch.features)

    def loss(self, batch: Candidates) -> Tensor:
        return cross_entropy(self.logits(batch), batch)
