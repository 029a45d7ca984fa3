"""A linear-chain conditional random field (Lafferty et al., 2001) over each sentence's tags."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from outclass.data.labels import Labels
from outclass.heads.base import Candidates, Head
from outclass.methods.heads import CrfOptions

_FORBIDDEN = -1e4  # finite, so that no gradient is undefined


class Crf(Head):
    """Rows are words in order. `where` divides them into sentences; without it they are one."""

    Options = CrfOptions
    barred: Tensor
    barred_first: Tensor

    def __init__(self, labels: Labels, options: CrfOptions | None = None):
        super().__init__(labels, options)
        names = labels.names
        self.transitions = nn.Parameter(torch.zeros(len(names), len(names)))  # [from, to]
        self.first = nn.Parameter(torch.zeros(len(names)))
        self.last = nn.Parameter(torch.zeros(len(names)))
        inside = [self.options.constrained and name.startswith("I-") for name in names]
        barred = [[inside[j] and a[2:] != b[2:] for j, b in enumerate(names)] for a in names]
        self.register_buffer("barred", torch.tensor(barred) * _FORBIDDEN, persistent=False)
        self.register_buffer("barred_first", torch.tensor(inside) * _FORBIDDEN, persistent=False)

    def loss(self, batch: Candidates) -> Tensor:
        """The negative log-likelihood of the gold tags, for each word."""
        emissions, present = self._chains(batch)
        transitions = self.transitions + self.barred
        tags = torch.zeros_like(present, dtype=torch.long).masked_scatter(present, batch.gold)
        gold = emissions.gather(2, tags[..., None])[..., 0][present].sum()
        gold = gold + transitions[tags[:, :-1], tags[:, 1:]][present[:, 1:]].sum()
        prefixes = _forward(emissions, transitions)
        whole = prefixes[torch.arange(len(tags)), present.sum(1) - 1].logsumexp(1)
        return (whole.sum() - gold) / present.sum()

    def logits(self, batch: Candidates) -> Tensor:
        """Each word's log-marginals, up to a constant."""
        emissions, present = self._chains(batch)
        transitions = self.transitions + self.barred
        steps = torch.arange(present.shape[1], device=present.device)
        mirror = (present.sum(1, keepdim=True) - 1 - steps).clamp(min=0)
        mirror = mirror[..., None].expand_as(emissions)
        suffixes = _forward(emissions.gather(1, mirror), transitions.T).gather(1, mirror)
        return (_forward(emissions, transitions) + suffixes - emissions)[present]

    def decide(self, batch: Candidates) -> Tensor:
        """The most probable tag sequence of each sentence (Viterbi)."""
        emissions, present = self._chains(batch)
        transitions = self.transitions + self.barred
        stay = torch.arange(len(self.labels), device=present.device)
        best, pointers = emissions[:, 0], []
        for step in range(1, present.shape[1]):
            score, previous = (best[:, :, None] + transitions).max(1)
            going = present[:, step, None]
            best = torch.where(going, score + emissions[:, step], best)
            pointers.append(torch.where(going, previous, stay))
        path = [best.argmax(1, keepdim=True)]
        for previous in reversed(pointers):
            path.append(previous.gather(1, path[-1]))
        return torch.cat(path[::-1], 1)[present]

    def _chains(self, batch: Candidates) -> tuple[Tensor, Tensor]:
        """Emissions [sentences, words, tags], with the two ends' scores added, and their mask."""
        if batch.where is None:
            counts = [len(batch.features)]
        else:
            counts = np.unique(batch.where[:, 0], return_counts=True)[1].tolist()
        emissions = pad_sequence(list(batch.features.split(counts)), batch_first=True)
        lengths = torch.tensor(counts, device=emissions.device)[:, None]
        steps = torch.arange(emissions.shape[1], device=emissions.device)
        emissions = emissions + (steps == 0)[:, None] * (self.first + self.barred_first)
        return emissions + (steps == lengths - 1)[..., None] * self.last, steps < lengths


def _forward(emissions: Tensor, transitions: Tensor) -> Tensor:
    """[sentences, words, tags]: the log-sum over all prefixes that end in each tag."""
    first, *rest = emissions.unbind(1)
    sums = [first]
    for emission in rest:
        sums.append((sums[-1][:, :, None] + transitions).logsumexp(1) + emission)
    return torch.stack(sums, 1)
