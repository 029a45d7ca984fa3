"""Records a model's training texts in a form that cannot list them."""

from base64 import b64decode, b64encode
from collections.abc import Collection
from dataclasses import dataclass
from hashlib import blake2b, shake_128
from typing import Any

import numpy as np

from .sentences import Sentence, fingerprint
from .unicode_forms import normalise_words

# With these, one new text in a million is taken for a training text.
_BITS_A_TEXT, _PROBES = 29, 20
_FEWEST_BYTES = 64


def text_key(sentence: Sentence) -> str:
    """Return a key that is the same for a text in any case, spacing or Unicode form."""
    return fingerprint(*normalise_words([sentence]))


@dataclass(frozen=True)
class BloomFilter:
    """A Bloom filter: all texts set bits in one array, so that none has an entry of its own.

    The salt makes a table of known texts' hashes useless, and hides what two models share.
    """

    salt: str
    bits: bytes
    count: int

    @classmethod
    def of(cls, keys: Collection[str]) -> "BloomFilter":
        distinct = sorted(set(keys))
        # It follows from all the texts together, so the same data gives the same model.
        salt = blake2b("".join(distinct).encode(), digest_size=16).hexdigest()
        bits = np.zeros(8 * (_FEWEST_BYTES + len(distinct) * _BITS_A_TEXT // 8), dtype=bool)
        for key in distinct:
            bits[_places(salt, key, len(bits))] = True
        return cls(salt, np.packbits(bits, bitorder="little").tobytes(), len(distinct))

    @classmethod
    def read(cls, stored: Any) -> "BloomFilter | None":
        if not stored:
            return None
        if isinstance(stored, list):  # Format 2 has the keys themselves.
            return cls.of(stored)
        return cls(stored["salt"], b64decode(stored["bits"]), stored["count"])

    def stored(self) -> dict[str, Any]:
        return {"salt": self.salt, "bits": b64encode(self.bits).decode(), "count": self.count}

    def __contains__(self, key: str) -> bool:
        places = _places(self.salt, key, 8 * len(self.bits))
        return all(self.bits[place // 8] >> place % 8 & 1 for place in places)


def _places(salt: str, key: str, size: int) -> list[int]:
    numbers = np.frombuffer(shake_128(f"{salt}{key}".encode()).digest(8 * _PROBES), "<u8")
    return (numbers % size).tolist()
