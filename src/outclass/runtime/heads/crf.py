"""A linear chain's marginals and best path, in those operations that NumPy and torch share."""

from typing import Any, NamedTuple

import numpy as np

Array = Any  # NumPy's or torch's


class ChainWeights(NamedTuple):
    transitions: Array  # [from, to]
    first: Array
    last: Array


class LinearChain:
    """Rows [words, tags] as sentences of these lengths. `xp` is the module of their arrays."""

    def __init__(self, xp: Any, rows: Array, lengths: np.ndarray, weights: ChainWeights):
        self.xp, self.transitions = xp, weights.transitions
        self.logsumexp = np.logaddexp.reduce if xp is np else xp.logsumexp
        counts = xp.asarray(lengths, device=rows.device)[:, None]
        steps = xp.arange(int(lengths.max()), device=rows.device)
        self.sentences = xp.arange(len(lengths), device=rows.device)
        self.present, self.mirror = steps < counts, (counts - 1 - steps).clip(0)
        padded = xp.zeros(
            (*self.present.shape, rows.shape[1]), dtype=rows.dtype, device=rows.device
        )
        padded[self.present] = rows
        padded = padded + (steps == 0)[:, None] * weights.first
        # [sentences, words, tags], with the two ends' scores added
        self.emissions = padded + (steps == counts - 1)[..., None] * weights.last

    def prefixes(self, emissions: Array, transitions: Array) -> Array:
        """[sentences, words, tags]: the log-sum over all prefixes that end in each tag."""
        first, *rest = emissions.swapaxes(0, 1)
        sums = [first]
        for emission in rest:
            sums.append(self.logsumexp(sums[-1][:, :, None] + transitions, 1) + emission)
        return self.xp.stack(sums, 1)

    def log_marginals(self) -> Array:
        """[words, tags], up to a constant for each sentence."""
        mirrored = self.sentences[:, None], self.mirror
        suffixes = self.prefixes(self.emissions[mirrored], self.transitions.T)[mirrored]
        prefixes = self.prefixes(self.emissions, self.transitions)
        return (prefixes + suffixes - self.emissions)[self.present]

    def best_path(self) -> Array:
        """[words]: the most probable tag sequence of each sentence (Viterbi)."""
        xp, best, pointers = self.xp, self.emissions[:, 0], []
        stay = xp.arange(best.shape[1], device=best.device)
        for step in range(1, self.present.shape[1]):
            totals, going = best[:, :, None] + self.transitions, self.present[:, step, None]
            best = xp.where(going, xp.amax(totals, 1) + self.emissions[:, step], best)
            pointers.append(xp.where(going, totals.argmax(1), stay))
        path = [best.argmax(1)]
        for previous in reversed(pointers):
            path.append(previous[self.sentences, path[-1]])
        return xp.stack(path[::-1], 1)[self.present]
