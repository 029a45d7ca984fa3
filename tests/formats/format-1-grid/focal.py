"""A plug-in head: the focal loss (Lin et al., 2017), which weighs easy examples down."""

from pydantic import NonNegativeFloat
from torch import Tensor

from outclass.heads import Candidates, Head
from outclass.methods import HeadSpec, Settings, register


class FocalOptions(Settings):
    gamma: NonNegativeFloat = 2.0


class Focal(Head):
    Options = FocalOptions

    def loss(self, batch: Candidates) -> Tensor:
        log_p = batch.features.log_softmax(1).gather(1, batch.gold[:, None])[:, 0]
        doubt = (1 - log_p.exp()).clamp(min=1e-6)
        return batch.mean(-(doubt**self.options.gamma) * log_p)


register(
    HeadSpec(
        name="focal",
        summary="Cross-entropy that weighs easy examples down",
        implementation=Focal,
        options=FocalOptions,
    )
)
