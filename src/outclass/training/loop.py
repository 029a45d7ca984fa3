"""The one training loop. It names no baseline and no head."""

import math
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.optim import Optimizer

from outclass.methods.training import Training
from outclass.runtime.sentences import Sentence
from outclass.runtime.subwords import Text
from outclass.training.checkpoint import Checkpoint, Epoch, Position
from outclass.training.last_layer import is_solvable, last_layer, solve
from outclass.training.model import Model
from outclass.training.stages import Stage, require_finite, stages_of

_FROZEN_START = 0.1


def train(
    model: Model,
    sentences: Sequence[Sentence],
    dev_quality: Callable[[], float] | None,
    progress: Callable[[float], None],
    checkpoint: Checkpoint,
) -> list[Epoch]:
    """Go on from the checkpoint. With `dev_quality`, the last stage ends on its best epoch."""
    layer = last_layer(model, sentences[0]) if model.setup.training.freeze else None
    if layer and is_solvable(model, layer, sentences[0]):
        return [solve(model, layer, sentences, dev_quality)]
    if layer:  # A random start would be noise that its few steps cannot remove.
        layer.weight.data *= _FROZEN_START
    stages, at = stages_of(model, sentences, layer), checkpoint.position
    texts = [text for sentence in sentences for text in model.texts(sentence)]
    texts += [Text(sentence.words) for sentence in stages[0].sentences]
    costs = [stage.epochs * stage.epoch_cost for stage in stages]
    done = sum(costs[: at.stage]) + at.epoch * stages[at.stage].epoch_cost
    with model.baseline.encoder.training_on(texts):
        for stage in stages[at.stage :]:
            choosing = dev_quality if stage is stages[-1] else None
            for batch_size in _run(stage, model.setup.training, checkpoint, choosing):
                done += batch_size
                progress(done / sum(costs))
            at = Position(at.stage + 1, calibrated=at.calibrated, history=at.history)
            checkpoint.position = at
    model.zero_grad()
    model.eval()
    return at.history


def _run(
    stage: Stage,
    training: Training,
    checkpoint: Checkpoint,
    dev_quality: Callable[[], float] | None,
) -> Iterator[int]:
    """Yield the size of each step's batch."""
    at = checkpoint.position
    if at.epoch == 0:
        stage.start()
    optimiser = stage.optimiser()
    for group in optimiser.param_groups:
        group["peak_lr"] = group["lr"] * (training.lr_scale or 1)
    best = checkpoint.restore(stage.module, optimiser) if at.epoch else {}
    while at.epoch < stage.epochs:
        losses, quality = [], None
        for loss, batch_size in _epoch(stage, at.epoch, optimiser, training):
            losses.append(loss)
            yield batch_size
        at.epoch += 1
        if dev_quality:
            stage.conclude()
            if (quality := dev_quality()) > at.best_quality:
                at.best_quality, at.best_epoch = quality, at.epoch
                best = {name: value.clone() for name, value in stage.module.state_dict().items()}
        at.history.append((stage.name, fmean(losses), quality))
        if dev_quality and training.patience and at.epoch - at.best_epoch >= training.patience:
            break
        checkpoint.offer(stage.module, optimiser, best)
    if best:
        stage.module.load_state_dict(best)
    else:
        stage.conclude()


def _epoch(
    stage: Stage, epoch: int, optimiser: Optimizer, training: Training
) -> Iterator[tuple[float, int]]:
    """Yield each step's loss and the size of its batch."""
    stage.module.train()
    batches = math.ceil(len(stage.sentences) / training.batch_size)
    # It has its own generator, so that paired runs see the same batches whatever their heads draw.
    order = np.random.default_rng([torch.initial_seed(), epoch]).permutation(len(stage.sentences))
    for number, members in enumerate(np.array_split(order, batches)):
        factor = schedule(epoch * batches + number, stage.epochs * batches, training)
        for group in optimiser.param_groups:
            group["lr"] = group["peak_lr"] * factor
        batch = [stage.sentences[index] for index in members]
        for objective in stage.objectives:
            optimiser.zero_grad()
            loss = objective(batch)
            require_finite(loss, f"{stage.name}, epoch {epoch + 1}")
            loss.backward()
            if training.clip:
                _clip(optimiser, training.clip)
            optimiser.step()
            yield loss.item(), len(batch)


def _clip(optimiser: Any, most: float) -> None:
    parameters = [p for group in optimiser.param_groups for p in group["params"]]
    norm = nn.utils.get_total_norm([p.grad for p in parameters if p.grad is not None])
    if optimiser.defaults.get("fused"):  # It divides by this as it goes, which saves a pass.
        optimiser.grad_scale = ((norm + 1e-6) / most).clamp(min=1)
    else:
        nn.utils.clip_grads_with_norm_(parameters, most, norm)


def schedule(step: int, steps: int, training: Training) -> float:
    """Return the learning rate at this step, as a share of its peak."""
    warm = int(training.warmup * steps)
    if step < warm:
        return (step + 1) / warm
    return 1.0 if training.schedule == "constant" else (steps - step) / (steps - warm)
