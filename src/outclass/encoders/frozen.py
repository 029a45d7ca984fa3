"""An encoder that does not learn, so that each text needs to be read only once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn

from outclass.encoders.cache import VectorCache
from outclass.encoders.transformer import Encoder
from outclass.files import digest
from outclass.runtime.encoder_conventions import Conventions
from outclass.runtime.pooling import States
from outclass.runtime.subwords import Pieces, Splitter, Text

BATCH_PIECES = {"cpu": 640, "cuda": 10_000}  # On a CPU, small batches stay in the cache.
_PIECES, _SUMMARY, _MEAN = slice(-2), slice(-2, -1), slice(-1, None)
_shared_cache = cache(VectorCache)  # The runs of a job list its files once.


class FrozenEncoder(Encoder):
    """States are kept in folders beside `vectors`, a path that stands for these weights."""

    is_frozen = True

    def __init__(
        self, model: Any, splitter: Splitter, max_length: int, vectors: Path | None = None
    ):
        super().__init__(model.requires_grad_(False), splitter, max_length)
        self.train()
        self.vectors, self._variant = vectors, str(self.window)
        self.window = splitter.frozen_window(self.window)

    def train(self, mode: bool = True) -> Self:
        return super().train(False)  # It never has dropout.

    def stop_caching(self) -> None:
        """Call this on a model that outlives the folder of its vectors."""
        self.vectors = None
        _shared_cache.cache_clear()

    @torch.autocast("cpu", enabled=False)  # Under bfloat16, it would refuse to join float16 rows.
    def states(self, texts: Sequence[Pieces]) -> States:
        found = self._cache().read(texts, self._compute) if self.vectors else self._compute(texts)
        parts = (torch.cat([rows[part] for rows in found]) for part in (_PIECES, _SUMMARY, _MEAN))
        return States(*(part.to(self.device, torch.float32) for part in parts))

    def expect(self, texts: Sequence[Text]) -> None:
        if self.vectors:
            self._cache().fill(self.splitter.split_all(texts), self._compute)

    @contextmanager
    def training_on(self, texts: Sequence[Text]) -> Iterator[None]:
        self.expect(texts)
        yield

    def _cache(self) -> VectorCache:
        parts = [self.vectors, *(self.layers or ["last"]), self._variant]
        if (conventions := self.splitter.conventions)._replace(max_length=None) != Conventions():
            parts.append(digest(conventions))
        return _shared_cache(Path("-".join(map(str, parts))).resolve())

    @torch.no_grad()
    def _compute(self, texts: Sequence[Pieces]) -> list[Tensor]:
        """A text's rows are the states of its pieces, then its summary and its mean."""
        longest = max(len(text.ids) for text in texts) + 2
        size, found = max(BATCH_PIECES[self.device.type] // longest, 1), []
        for start in range(0, len(texts), size):
            batch = texts[start : start + size]
            with torch.autocast(self.device.type, enabled=False):  # All precisions share them.
                pieces, summaries, means = super().states(batch)
            split = pieces.split([len(text.ids) for text in batch])
            for rows in map(torch.vstack, zip(split, summaries, means, strict=True)):
                # Encoders differ thirtyfold in scale, which a layer that learns alone cannot mend.
                # Half precision then holds them well.
                found.append(nn.functional.layer_norm(rows, rows.shape[1:]).half().cpu())
        return found
