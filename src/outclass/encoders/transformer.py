"""Any Hugging Face encoder, from words to vectors."""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from outclass.encoders import packed
from outclass.encoders.dropout import replace_dropout
from outclass.encoders.indices import indices_on
from outclass.encoders.padded import run_padded
from outclass.encoders.replay import Replay
from outclass.runtime.pooling import Encoded, States
from outclass.runtime.subwords import Layout, Pieces, Splitter, Text, starts_of


class Encoder(nn.Module):
    is_frozen = False

    def __init__(
        self, model: Any, splitter: Splitter, max_length: int = 512, dropout: float | None = None
    ):
        super().__init__()
        self.model = model
        self.splitter = splitter
        self.trained_rows: nn.Embedding | None = None
        self.replay: Replay | None = None
        self.layers: range | None = None
        self.config = config = model.config
        self.width: int = config.hidden_size
        self.packs = packed.can_pack(config)
        replace_dropout(model, dropout)

        positions = getattr(config, "max_position_embeddings", 0) - packed.first_position(config)
        self.window = splitter.window(max_length, splitter.tokenizer.model_max_length, positions)
        self.reads_types = (
            getattr(config, "type_vocab_size", 0) > 1
            and "token_type_ids" in inspect.signature(model.forward).parameters
        )

    @property
    def device(self) -> torch.device:
        return self.model.device

    def read_layers(self, lowest: float, highest: float) -> None:
        """Give the mean of these layers, as shares of the depth, in place of the last layer."""
        ends = sorted(round(share * self.config.num_hidden_layers) for share in (lowest, highest))
        self.layers = range(ends[0], ends[1] + 1)

    def expect(self, texts: Sequence[Text]) -> None:
        """These texts are about to be read. A frozen encoder gets them all ready at once."""

    def indices(self, values: Any) -> Tensor:
        return indices_on(self.device, values)

    def embed(self, ids: Tensor) -> Tensor:
        vectors = self.model.get_input_embeddings()(ids)
        if self.trained_rows is None:
            return vectors
        slots = self._slots[ids]
        return torch.where(slots[:, None] >= 0, self.trained_rows(slots.clamp(min=0)), vectors)

    @torch.no_grad()
    def static_vectors(self, text: Text) -> Tensor:
        """Return [words, size], the mean input embedding of each word, at unit variance."""
        pieces = self.splitter.split(text)
        counts = self.indices(pieces.ends - pieces.starts)
        means = _range_means(
            self.embed(self.indices(pieces.ids)), self.indices(pieces.starts), counts
        )
        return nn.functional.layer_norm(means, means.shape[1:])

    def pool(self, summaries: Tensor) -> Tensor:
        """Apply BERT's pooler, if the model has one."""
        dense = getattr(getattr(self.model, "pooler", None), "dense", None)
        return summaries if dense is None else dense(summaries).tanh()

    def forward(self, texts: Sequence[Text]) -> Encoded:
        return self.encode(self.splitter.split_all(texts))

    def encode(self, texts: Sequence[Pieces]) -> Encoded:
        return Encoded(texts, self.states(texts), self.indices, _range_means)

    def states(self, texts: Sequence[Pieces]) -> States:
        layout = self.splitter.lay_out(texts, self.window)
        states = self._run(layout)

        def pool(positions: np.ndarray, counts: np.ndarray, mode: str) -> Tensor:
            members, offsets = self.indices(positions), self.indices(starts_of(counts))
            return nn.functional.embedding_bag(members, states.float(), offsets, mode=mode)

        pieces = states.index_select(0, self.indices(layout.kept))
        return States(pieces, pool(*layout.summaries), pool(*layout.means))

    def first_pieces(self, texts: Sequence[Text]) -> Tensor:
        """Return [words, width]. The last layer leaves out the other pieces where it can."""
        if self.is_frozen or self.layers or not self.packs:
            return self(texts).first_pieces()
        pieces = self.splitter.split_all(texts)
        layout = self.splitter.lay_out(pieces, self.window)
        kept = np.split(layout.kept, starts_of([len(text.ids) for text in pieces])[1:])
        firsts = [own[text.starts] for own, text in zip(kept, pieces, strict=True)]
        return self._run(layout, self.indices(np.concatenate(firsts)))

    def _run(self, layout: Layout, wanted: Tensor | None = None) -> Tensor:
        embedded = self.embed(self.indices(layout.ids))
        types = self.indices(layout.types) if self.reads_types else None
        if not self.packs:
            return run_padded(self.model, embedded, types, layout.lengths, self.layers)
        if self.replay and not self.layers and self.replay.takes(embedded):
            states = self.replay(embedded, types, layout.lengths)
            return states if wanted is None else states.index_select(0, wanted)
        return packed.run_packed(self.model, embedded, types, layout.lengths, self.layers, wanted)

    @contextmanager
    def training_on(self, texts: Sequence[Text]) -> Iterator[None]:
        """Steps on these texts are quicker within this block, and learn the same."""
        with self._learning_rows_of(texts):
            self.replay = Replay(self.model)
            try:
                yield
            finally:
                self.replay = None

    @contextmanager
    def _learning_rows_of(self, texts: Sequence[Text]) -> Iterator[None]:
        """Within this block, only the embedding rows of these texts learn.

        A small sample touches a few hundred of 30,000 rows. The rest would still cost a dense
        gradient, clipping and an update at every step.
        """
        table = self.model.get_input_embeddings()
        # A subclass may scale what it looks up.
        if type(table) is not nn.Embedding or not table.weight.requires_grad:
            yield
            return
        used = [text.ids for text in self.splitter.split_all(texts)]
        specials = self.splitter.tokenizer.all_special_ids
        ids = self.indices(np.unique(np.concatenate([specials, *used])))
        ids = ids[ids < table.num_embeddings]
        self._slots = self.indices(np.full(table.num_embeddings, -1))
        self._slots[ids] = self.indices(range(len(ids)))
        table.requires_grad_(False)
        self.trained_rows = nn.Embedding.from_pretrained(table.weight[ids], freeze=False)
        try:
            yield
        finally:
            table.weight[ids] = self.trained_rows.weight.detach()
            self.trained_rows = None
            table.requires_grad_(True)


def _range_means(rows: Tensor, starts: Tensor, counts: Tensor) -> Tensor:
    offsets = counts.cumsum(0) - counts
    members = torch.arange(int(counts.sum()), device=rows.device)
    members += (starts - offsets).repeat_interleave(counts)
    return nn.functional.embedding_bag(members, rows.float(), offsets, mode="mean")
