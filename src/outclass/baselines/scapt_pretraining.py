"""SCAPT's three pre-training losses, which share one masked forward pass."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from outclass.encoders.transformer import Encoder
from outclass.runtime.sentences import Sentence
from outclass.runtime.subwords import Pieces, Text

_TEMPERATURE = 0.07
_MASKED_SHARE = 0.15


class Losses(NamedTuple):
    contrastive: Tensor
    masked_aspect: Tensor
    reconstruction: Tensor


def polarity(sentence: Sentence, universum: str) -> str | None:
    """The target label that most of the sentence's aspects have, in place of a review's rating."""
    votes = Counter(a.label for a in sentence.annotations if a.label != universum).most_common(2)
    tied = len(votes) == 2 and votes[0][1] == votes[1][1]
    return votes[0][0] if votes and not tied else None


def supervised_contrastive(vectors: Tensor, labels: Sequence[str | None]) -> Tensor:
    """The loss is zero unless two polarities appear, each at least twice."""
    rows = [row for row, label in enumerate(labels) if label]
    counts = Counter(labels[row] for row in rows)
    if len(counts) < 2 or min(counts.values()) < 2:
        return vectors.sum() * 0
    unit = nn.functional.normalize(vectors[rows].float())
    itself = torch.eye(len(rows), dtype=torch.bool, device=vectors.device)
    same = itself.new_tensor([[labels[i] == labels[j] for j in rows] for i in rows]) & ~itself
    log_p = ((unit @ unit.T).float() / _TEMPERATURE).masked_fill(itself, -torch.inf).log_softmax(1)
    return -(log_p.where(same, 0).sum(1) / same.sum(1)).mean()


def positions_to_mask(sentence: Sentence, pieces: Pieces) -> np.ndarray:
    """The budget goes to aspect terms first, and the remainder to random sub-words."""
    priority = torch.rand(len(pieces.ids)).numpy()
    for span in (span for aspect in sentence.annotations for span in aspect.spans):
        priority[pieces.starts[span.start] : pieces.ends[span.end - 1]] += 1
    return np.argsort(-priority)[: math.ceil(_MASKED_SHARE * len(priority))]


class ScaptLosses(nn.Module):
    def __init__(self, encoder: Encoder, projection: nn.Linear, universum: str, layers: int):
        super().__init__()
        self.encoder, self.projection, self.universum = encoder, projection, universum
        width, size = encoder.width, encoder.model.get_input_embeddings().embedding_dim
        self.inputs = nn.Sequential(nn.Linear(size, width), nn.LayerNorm(width))
        self.decoder = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, math.gcd(width, 8), width * 8 // 3, 0.2, batch_first=True
            )
            for _ in range(layers)
        )
        self.masked_output, self.next_output = (
            nn.Sequential(nn.Linear(width, size), nn.GELU(), nn.LayerNorm(size)) for _ in range(2)
        )

    def forward(self, sentences: Sequence[Sentence]) -> Tensor:
        losses = self.losses(sentences)
        return 2 * losses.contrastive + losses.masked_aspect + losses.reconstruction

    def losses(self, sentences: Sequence[Sentence]) -> Losses:
        originals = [self.encoder.splitter.split(Text(sentence.words)) for sentence in sentences]
        chosen = [positions_to_mask(*pair) for pair in zip(sentences, originals, strict=True)]
        masked = [self._mask(*pair) for pair in zip(originals, chosen, strict=True)]
        encoded, lengths = self.encoder.encode(masked), [len(text.ids) for text in originals]
        truth, given = (
            self.encoder.indices(np.concatenate([text.ids for text in texts]))
            for texts in (originals, masked)
        )
        hidden = np.concatenate(
            [at + by for at, by in zip(chosen, np.cumsum([0, *lengths]), strict=False)]
        )
        polarities = [polarity(sentence, self.universum) for sentence in sentences]
        return Losses(
            supervised_contrastive(self.projection(encoded.summaries), polarities),
            self._word_loss(self.masked_output(encoded.pieces[hidden]), truth[hidden]),
            self._word_loss(
                self.next_output(self._decode(given, lengths, encoded.summaries)), truth
            ),
        )

    def _mask(self, pieces: Pieces, chosen: np.ndarray) -> Pieces:
        """Of the chosen, 80% become the mask, 10% a random sub-word, and 10% stay."""
        tokenizer, ids = self.encoder.splitter.tokenizer, pieces.ids.copy()
        luck, noise = torch.rand(len(chosen)), torch.randint(tokenizer.vocab_size, (len(chosen),))
        mask = tokenizer.mask_token_id or tokenizer.unk_token_id or 0
        ids[chosen] = np.where(luck < 0.8, mask, np.where(luck < 0.9, noise, ids[chosen]))
        return replace(pieces, ids=ids)

    def _decode(self, ids: Tensor, lengths: list[int], summaries: Tensor) -> Tensor:
        """Each sub-word's state from those before it. The encoder enters only as its summary."""
        with torch.no_grad():
            vectors = self.encoder.embed(ids)
        words = pad_sequence(list(self.inputs(vectors).split(lengths)), batch_first=True)
        steps, width = torch.arange(words.shape[1], device=ids.device), words.shape[2]
        rates = 1e-4 ** (torch.arange(width, device=ids.device) // 2 * 2 / width)
        clock = (
            steps[:, None] * rates + torch.arange(width, device=ids.device) % 2 * math.pi / 2
        ).sin()
        states = nn.functional.pad(words, (0, 0, 1, -1)) + clock + summaries[:, None]
        causal = nn.Transformer.generate_square_subsequent_mask(len(steps), ids.device)
        for layer in self.decoder:
            states = layer(states, causal, is_causal=True)
        return states[steps < steps.new_tensor(lengths)[:, None]]

    def _word_loss(self, states: Tensor, ids: Tensor) -> Tensor:
        table = self.encoder.model.get_input_embeddings().weight.detach()
        return nn.functional.cross_entropy((states @ table.T).float(), ids)
