"""A baseline's pre-training and a head's phases, in the one form that the loop runs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from outclass.baselines.base import Pretraining
from outclass.encoders.precision import computing
from outclass.heads.base import Candidates, Loss, ParameterGroups, Phase, adamw
from outclass.runtime.errors import DivergedError
from outclass.runtime.sentences import Sentence
from outclass.training.model import Model


@dataclass(frozen=True)
class Stage:
    name: str
    module: nn.Module  # It holds all that the stage trains.
    sentences: Sequence[Sentence]
    epochs: int
    objectives: Sequence[Callable[[Sequence[Sentence]], Tensor]]
    optimiser: Callable[[], Optimizer]
    start: Callable[[], None] = lambda: None
    conclude: Callable[[], None] = lambda: None  # This readies the model to predict.

    @property
    def epoch_cost(self) -> int:
        return len(self.sentences) * len(self.objectives)


def stages_of(
    model: Model, sentences: Sequence[Sentence], last: nn.Linear | None = None
) -> list[Stage]:
    """Pass the `last` layer if its bias has a rate of its own."""
    phases = [_phase_stage(model, phase, sentences, last) for phase in model.head.phases()]
    # Pre-training is for the encoder.
    own = None if model.setup.training.freeze else model.baseline.pretraining(sentences)
    return [_pretraining_stage(model, own), *phases] if own else phases


def require_finite(value: Tensor, when: str) -> None:
    if not torch.isfinite(value):
        raise DivergedError(f"training diverged in {when}; try a lower lr")


def _phase_stage(
    model: Model, phase: Phase, sentences: Sequence[Sentence], last: nn.Linear | None
) -> Stage:
    training, encoder = model.setup.training, model.baseline.encoder

    def objective(loss: Loss, batch: Sequence[Sentence]) -> Tensor:
        candidates = model(batch)
        extra = candidates.auxiliary_loss
        return loss(candidates) if extra is None else loss(candidates) + extra

    def show_sample(hook: Callable[[Candidates], None] | None) -> None:
        if hook:
            sample = model.represent(sentences)
            require_finite(sample.features.sum(), phase.name)
            hook(sample)

    def optimiser() -> Optimizer:
        lr = training.encoder_lr(encoder.width)
        head_lr = training.head_lr or lr
        groups = _groups(
            (encoder.parameters(), lr * phase.rate),
            *([([last.bias], (training.bias_lr or head_lr) * phase.rate)] if last else []),
            (model.baseline.parameters(), head_lr * phase.rate),
            (model.head.parameters(), phase.head_lr or head_lr),
        )
        return phase.optimiser(groups, training)

    epochs = max(1, round(phase.share * training.epochs))
    objectives = [partial(objective, loss) for loss in phase.losses]
    start, conclude = partial(show_sample, phase.start), partial(show_sample, phase.end)
    return Stage(phase.name, model, sentences, epochs, objectives, optimiser, start, conclude)


def _pretraining_stage(model: Model, own: Pretraining) -> Stage:
    training, encoder = model.setup.training, model.baseline.encoder
    loss, lr = own.loss.to(model.device), own.lr or training.encoder_lr(encoder.width)
    objective = computing(model.device, model.backend)(loss.forward)

    def optimiser() -> Optimizer:
        groups = _groups((encoder.parameters(), lr), (loss.parameters(), training.head_lr or lr))
        return adamw(groups, training)

    name, module = "the baseline's pre-training", nn.ModuleList([model, loss])
    return Stage(name, module, own.sentences, own.epochs, [objective], optimiser)


def _groups(*rates: tuple[Iterable[nn.Parameter], float]) -> ParameterGroups:
    """Group the parameters, so that each learns at the first rate that is given for it."""
    groups, taken = [], set()
    for parameters, lr in rates:
        own = [p for p in parameters if p.requires_grad and p not in taken]
        taken.update(own)
        groups.append({"params": own, "lr": lr})
    return groups
