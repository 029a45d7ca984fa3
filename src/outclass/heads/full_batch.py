"""Heads that are fitted to the whole sample at once, on the rows of a frozen encoder."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from threadpoolctl import ThreadpoolController
from torch import Tensor

from outclass.heads.base import Candidates, Head
from outclass.runtime.heads.arrays import Answer
from outclass.runtime.heads.migration import migrated
from outclass.runtime.labels import Labels
from outclass.runtime.scores import logit
from outclass.runtime.sentences import Sentence
from outclass.settings import Settings

Represent = Callable[[Sequence[Sentence]], Candidates]


class FullBatch(Head):
    """A subclass gives `solve`, which ends with `store`, and `answer`. It has no gradient loss.

    What it stores is saved and exported, so that must have no row for a single word or text.
    """

    def __init__(self, labels: Labels, options: Settings | None = None):
        super().__init__(labels, options)
        self.register_load_state_dict_pre_hook(_take_shapes)
        self._last: tuple[Candidates, Answer] | None = None

    @property
    def width(self) -> int:
        """Zero asks the baseline for its rows as they are, without a last layer."""
        return 0

    def solve(
        self,
        represent: Represent,
        sample: Sequence[Sentence],
        names: Sequence[Sentence] = (),
        unlabelled: Sequence[Sentence] = (),
    ) -> None:
        """`names` has a text for each label whose name could be an example of it."""
        raise NotImplementedError

    def answer(self, batch: Candidates) -> Answer:
        raise NotImplementedError

    def store(self, **arrays: Any) -> None:
        for name, values in arrays.items():
            self.register_buffer(name, torch.tensor(np.asarray(values, np.float32)))
        self._last = None

    def array(self, name: str) -> np.ndarray:
        return self.get_buffer(name).cpu().numpy()

    def scores(self, batch: Candidates) -> Tensor:
        return torch.from_numpy(self._answered(batch)[0])

    def log_odds(self, batch: Candidates) -> Tensor:
        return torch.from_numpy(logit(self._answered(batch)[0]))

    def decide(self, batch: Candidates) -> Tensor:
        return torch.from_numpy(self._answered(batch)[1])

    def _answered(self, batch: Candidates) -> Answer:
        if not self._last or self._last[0] is not batch:
            self._last = batch, self.answer(batch)
        return self._last[1]


def _take_shapes(head: FullBatch, state: dict[str, Tensor], prefix: str, *unused: Any) -> None:
    """The sample decided the shapes of what was stored."""
    names = [name for name in state if name.startswith(prefix)]
    stored = {name.removeprefix(prefix): state.pop(name).cpu().numpy() for name in names}
    head.store(**migrated(stored, head.options))
    state.update(head.named_buffers(prefix.removesuffix(".")))


def rows_of(batch: Candidates) -> np.ndarray:
    return batch.features.detach().cpu().numpy()


def penalised(
    loss: Callable[[np.ndarray], tuple[float, np.ndarray]], start: np.ndarray, c: float
) -> np.ndarray:
    """The weights that minimise loss + |weights − start|² / 2c. `loss` gives its gradient too."""
    from scipy.optimize import minimize  # It is slow to import, and only some heads need it.

    def moved(flat: np.ndarray) -> np.ndarray:
        return (start + flat.reshape(start.shape)).astype(np.float32)

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        with blas.limit(limits=threads):
            value, gradient = loss(moved(flat))
        return value + flat @ flat / (2 * c), gradient.ravel() + flat / c

    options = {"maxiter": 60, "ftol": 1e-4}
    # SciPy and NumPy may each bring a BLAS. If both use threads, those that wait starve the others.
    blas = ThreadpoolController().select(user_api="blas")
    threads = min((library["num_threads"] for library in blas.info()), default=1)
    with blas.limit(limits=1):
        found = minimize(
            objective, np.zeros(start.size), jac=True, method="L-BFGS-B", options=options
        )
    return moved(found.x)
