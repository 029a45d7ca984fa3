"""A linear-chain conditional random field (Lafferty et al., 2001) over each sentence's tags."""

import torch
from torch import Tensor, nn

from outclass.heads.base import Candidates, Head
from outclass.methods.heads import CrfOptions
from outclass.runtime.decoders import transitions
from outclass.runtime.heads.arrays import sentence_lengths
from outclass.runtime.heads.crf import ChainWeights, LinearChain
from outclass.runtime.labels import UNIVERSUM, Labels

_FORBIDDEN = -1e4  # finite, so that no gradient is undefined


def _log_partitions(chain: LinearChain) -> Tensor:
    """[sentences]: the log-sum over all tag sequences."""
    prefixes = chain.prefixes(chain.emissions, chain.transitions)
    return prefixes[chain.sentences, chain.present.sum(1) - 1].logsumexp(1)


class Crf(Head):
    """Rows are words in order. `where` divides them into sentences; without it they are one."""

    Options = CrfOptions
    barred: Tensor

    def __init__(self, labels: Labels, options: CrfOptions | None = None):
        super().__init__(labels, options)
        self.transitions = nn.Parameter(torch.zeros(len(labels), len(labels)))  # [from, to]
        self.first = nn.Parameter(torch.zeros(len(labels)))
        self.last = nn.Parameter(torch.zeros(len(labels)))
        barred = torch.tensor(~transitions(labels) & self.options.constrained)
        self.register_buffer("barred", barred * _FORBIDDEN, persistent=False)

    @property
    def weights(self) -> ChainWeights:
        return ChainWeights(
            self.transitions + self.barred, self.first + self.barred[UNIVERSUM], self.last
        )

    def loss(self, batch: Candidates) -> Tensor:
        """The negative log-likelihood of the gold tags, for each word."""
        chain = self._chain(batch)
        emissions, transitions, present = chain.emissions, chain.transitions, chain.present
        if batch.soft_targets is not None or batch.weights is not None:
            return self._expected_loss(batch, chain)
        tags = torch.zeros_like(present, dtype=torch.long).masked_scatter(present, batch.gold)
        gold = emissions.gather(2, tags[..., None])[..., 0][present].sum()
        gold = gold + transitions[tags[:, :-1], tags[:, 1:]][present[:, 1:]].sum()
        return (_log_partitions(chain).sum() - gold) / present.sum()

    def _expected_loss(self, batch: Candidates, chain: LinearChain) -> Tensor:
        """Each word's tag is drawn from its targets, and a sentence has its words' mean weight."""
        targets = torch.zeros_like(chain.emissions)
        targets[chain.present] = batch.targets(len(self.labels))
        steps = (targets[:, :-1] @ chain.transitions * targets[:, 1:]).sum((1, 2))
        losses = _log_partitions(chain) - (targets * chain.emissions).sum((1, 2)) - steps
        lengths = chain.present.sum(1)
        return batch.mean((losses / lengths).repeat_interleave(lengths))

    def logits(self, batch: Candidates) -> Tensor:
        """Each word's log-marginals, up to a constant."""
        return self._chain(batch).log_marginals()

    def decide(self, batch: Candidates) -> Tensor:
        """The most probable tag sequence of each sentence."""
        return self._chain(batch).best_path()

    def _chain(self, batch: Candidates) -> LinearChain:
        lengths = sentence_lengths(batch.where, len(batch.features))
        return LinearChain(torch, batch.features, lengths, self.weights)
