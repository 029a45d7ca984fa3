"""The one training loop. It names no baseline and no head."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from outclass.baselines.base import Pretraining
from outclass.data.records import Sentence
from outclass.encoders.pieces import Text
from outclass.errors import DivergedError
from outclass.heads.base import Candidates, Loss, ParameterGroups, Phase, adamw
from outclass.methods.training import Training
from outclass.training.device import autocast
from outclass.training.model import Model

Objective = Callable[[Sequence[Sentence]], Tensor]


@dataclass(frozen=True)
class Stage:
    """A phase, made concrete for one model and sample."""

    name: str
    sentences: Sequence[Sentence]
    epochs: int
    objectives: Sequence[Objective]
    begin: Callable[[], Optimizer]
    conclude: Callable[[], None] = lambda: None  # readies the model to predict


def train(
    model: Model,
    sentences: Sequence[Sentence],
    dev_quality: Callable[[], float] | None,
    progress: Callable[[float], None],
) -> None:
    """Run the head's phases. With `dev_quality`, the last one ends on its best epoch."""
    stages = [_stage(model, phase, sentences) for phase in model.head.phases()]
    if own := model.baseline.pretraining(sentences):
        stages.insert(0, _pretraining_stage(model, own))
    costs = [stage.epochs * len(stage.sentences) * len(stage.objectives) for stage in stages]
    texts = [text for sentence in sentences for text in model.baseline.texts(sentence)]
    texts += [Text(sentence.words) for sentence in (own.sentences if own else ())]
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress(done / sum(costs))

    with model.baseline.encoder.training_on(texts):
        for stage in stages:
            _run(model, stage, dev_quality if stage is stages[-1] else None, advance)
    model.zero_grad()
    model.eval()


def _stage(model: Model, phase: Phase, sentences: Sequence[Sentence]) -> Stage:
    training = model.setup.training

    def objective(loss: Loss, batch: Sequence[Sentence]) -> Tensor:
        candidates = model(batch)
        extra = candidates.auxiliary_loss
        return loss(candidates) if extra is None else loss(candidates) + extra

    def show_sample(hook: Callable[[Candidates], None] | None) -> None:
        if hook:
            sample = model.represent(sentences)
            _require_finite(sample.features.sum(), phase.name)
            hook(sample)

    def begin() -> Optimizer:
        show_sample(phase.start)
        lr = training.encoder_lr(model.baseline.encoder.width)
        head_lr = training.head_lr or lr
        groups = _groups(
            (model.baseline.encoder, lr * phase.rate),
            (model.baseline, head_lr * phase.rate),
            (model.head, phase.head_lr or head_lr),
        )
        return phase.optimiser(groups, training)

    epochs = max(1, round(phase.share * training.epochs))
    objectives = [partial(objective, loss) for loss in phase.losses]
    return Stage(phase.name, sentences, epochs, objectives, begin, partial(show_sample, phase.end))


def _pretraining_stage(model: Model, own: Pretraining) -> Stage:
    training, encoder = model.setup.training, model.baseline.encoder
    loss, lr = own.loss.to(model.device), own.lr or training.encoder_lr(encoder.width)

    def objective(batch: Sequence[Sentence]) -> Tensor:
        with autocast(model.device, training.precision):
            return loss(batch)

    def begin() -> Optimizer:
        return adamw(_groups((encoder, lr), (loss, training.head_lr or lr)), training)

    return Stage("the baseline's pre-training", own.sentences, own.epochs, [objective], begin)


def _groups(*modules: tuple[nn.Module, float]) -> ParameterGroups:
    """Each parameter learns at the rate of the first module that has it."""
    groups, taken = [], set()
    for module, lr in modules:
        own = [p for p in module.parameters() if p.requires_grad and p not in taken]
        taken.update(own)
        groups.append({"params": own, "lr": lr})
    return groups


def _run(
    model: Model,
    stage: Stage,
    dev_quality: Callable[[], float] | None,
    advance: Callable[[int], None],
) -> None:
    training = model.setup.training
    optimiser = stage.begin()
    rates = [group["lr"] * (training.lr_scale or 1) for group in optimiser.param_groups]
    parameters = [p for group in optimiser.param_groups for p in group["params"]]
    size = training.batch_size
    batches = math.ceil(len(stage.sentences) / size)
    best_quality, best_epoch, best_weights = -math.inf, 0, None
    for epoch in range(stage.epochs):
        model.train()
        # Its own generator, so that paired runs see the same batches whatever their heads draw.
        order = np.random.default_rng([torch.initial_seed(), epoch]).permutation(
            len(stage.sentences)
        )
        for number, members in enumerate(np.array_split(order, batches)):
            factor = schedule(epoch * batches + number, stage.epochs * batches, training)
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * factor
            batch = [stage.sentences[index] for index in members]
            for objective in stage.objectives:
                optimiser.zero_grad()
                loss = objective(batch)
                _require_finite(loss, f"{stage.name}, epoch {epoch + 1}")
                loss.backward()
                if training.clip:
                    nn.utils.clip_grad_norm_(parameters, training.clip, foreach=True)
                optimiser.step()
                advance(len(batch))
        if dev_quality:
            stage.conclude()
            if (quality := dev_quality()) > best_quality:
                best_quality, best_epoch = quality, epoch
                best_weights = {name: value.clone() for name, value in model.state_dict().items()}
            elif training.patience and epoch - best_epoch >= training.patience:
                break
    if best_weights:
        model.load_state_dict(best_weights)
    else:
        stage.conclude()


def schedule(step: int, steps: int, training: Training) -> float:
    """The learning rate at this step, as a share of its peak."""
    warm = int(training.warmup * steps)
    if step < warm:
        return (step + 1) / warm
    return 1.0 if training.schedule == "constant" else (steps - step) / (steps - warm)


def _require_finite(value: Tensor, when: str) -> None:
    if not torch.isfinite(value):
        raise DivergedError(f"training diverged in {when}; try a lower lr")
