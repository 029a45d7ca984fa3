"""Finds copies and near copies among sentences, in any script and near-linear time.

Texts are compared by their trigrams of characters. A trigram weighs more the fewer texts have it,
so a greeting or a signature that many texts share neither joins them nor tells them apart.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache, lru_cache

import numpy as np

from outclass.runtime.sentences import Sentence, labels_in

_NEAR = 0.75  # the Jaccard similarity from which two texts are near copies
_RELATED = 0.35  # the similarity that is enough if they differ only at their ends, or by typos
_CORE = (
    1.25  # less their similarity, it is the share of the shorter text that both have in one piece
)
_TYPED_ALIKE = 0.88  # or the share of their characters that must match in order
_TYPED_TRIGRAMS = 0.62  # and the share of their trigrams
_LONGEST_TYPED = 200  # characters; matching is quadratic, and typos leave longer texts near anyway
_HASHES = 32
_TRIGRAM_BITS = 20
_BATCH = 5000  # pairs that are compared at once


def copy_groups(sentences: Sequence[Sentence]) -> list[list[int]]:
    """Group the sentences' numbers, so that copies and near copies are together, in file order.

    Copies differ only in case, accents, spacing and punctuation. Near copies have the same labels
    and nearly the same text: one has a typing error, say, or a few more words.
    """
    texts = [_plain_text(sentence) for sentence in sentences]
    distinct = _grouped(text.replace(" ", "") for text in texts)
    labels = tuple(frozenset(labels_in(sentences[n] for n in group)) for group in distinct)
    leaders = _leaders(tuple(texts[group[0]] for group in distinct), labels)
    return [sorted(n for at in joined for n in distinct[at]) for joined in _grouped(leaders)]


def _grouped(keys: Iterable[Hashable]) -> list[list[int]]:
    groups = defaultdict(list)
    for number, key in enumerate(keys):
        groups[key].append(number)
    return list(groups.values())


def _plain_text(sentence: Sentence) -> str:
    """Strip a text of case, accents and punctuation, unless punctuation is all that it has."""
    text = " ".join((*sentence.words, *sentence.second))
    return f" {' '.join(''.join(map(_plain, text)).split() or [text])} "


@cache
def _plain(character: str) -> str:
    return "".join(
        " " if unicodedata.category(part)[0] in "PZC" else part
        for part in unicodedata.normalize("NFKD", character).casefold()
        if not "\u0300" <= part <= "\u036f"
    )


@lru_cache(maxsize=8)  # each reading, fold and run of a dataset asks again
def _leaders(texts: tuple[str, ...], labels: tuple[Hashable, ...]) -> list[int]:
    """Find, for each text, the one that stands for its group.

    The nearest pairs are joined first, and two groups only if their leaders are related too. So
    a chain of small changes cannot gather texts that have little in common.
    """
    leaders, sizes = list(range(len(texts))), [1] * len(texts)
    if len(texts) < 2:
        return leaders

    def leader(number: int) -> int:
        while leaders[number] != number:
            number = leaders[number]
        return number

    trigrams = _Trigrams(texts)
    for pair in trigrams.near_pairs(labels):
        large, small = sorted(map(leader, pair), key=lambda number: -sizes[number])
        if large != small and trigrams.similarity(large, small) >= _RELATED:
            leaders[small] = large
            sizes[large] += sizes[small]
    return list(map(leader, range(len(texts))))


def _is_small_change(similarity: float, *texts: str) -> bool:
    short, long = sorted(texts, key=len)
    core = round((_CORE - similarity) * len(short))
    starts = range(0, len(short) - core + 1, len(short) // 100 + 1)
    if any(short[start : start + core] in long for start in starts):
        return True
    if len(long) > _LONGEST_TYPED:
        return False
    # Matching is slow, and most pairs have too few trigrams in common for it to succeed.
    shared = sum(short[at : at + 3] in long for at in range(len(short) - 2))
    if shared < _TYPED_TRIGRAMS * (len(long) - 2):
        return False
    return SequenceMatcher(None, short, long, autojunk=False).ratio() >= _TYPED_ALIKE


class _Trigrams:
    """A row for each text, with the inverse document frequency of each trigram that it has."""

    def __init__(self, texts: Sequence[str]):
        from scipy.sparse import csr_array  # Planning on public corpora never pays for this.

        self.texts = texts
        joined = "".join(texts).encode("utf-32-le", "surrogatepass")
        letters = np.frombuffer(joined, np.uint32)
        hashes = np.zeros(len(letters) - 2, np.uint32)
        for shifted in (letters[:-2], letters[1:-1], letters[2:]):
            hashes = (hashes ^ hashes >> 15 ^ shifted) * np.uint32(2654435761)
        counts = np.array([len(text) - 2 for text in texts])
        ends = (counts + 2).cumsum()[:-1]
        columns = np.delete(hashes, np.r_[ends - 2, ends - 1]) >> 32 - _TRIGRAM_BITS
        is_used = np.bincount(columns) > 0
        columns = (is_used.cumsum(dtype=np.int32) - 1)[columns]
        self.rows = csr_array((np.ones(len(columns)), columns, np.r_[0, counts.cumsum()]))
        self.rows.sum_duplicates()
        self.weights = np.log((len(texts) + 1) / np.bincount(self.rows.indices))
        self.rows.data = self.weights[self.rows.indices]
        self.totals = self.rows.sum(1)

    def similarity(self, first: int, second: int) -> float:
        rows = self.rows
        own, other = (rows.indices[rows.indptr[n] : rows.indptr[n + 1]] for n in (first, second))
        shared = self.weights[np.intersect1d(own, other, assume_unique=True)].sum()
        return float(shared / (self.totals[first] + self.totals[second] - shared))

    def near_pairs(self, labels: Sequence[Hashable]) -> list[list[int]]:
        """List the pairs of near copies, the nearest first."""
        pairs = self._candidates(labels)
        batches = np.split(pairs, range(_BATCH, len(pairs), _BATCH))
        shared = np.concatenate(
            [self.rows[b[:, 0]].minimum(self.rows[b[:, 1]]).sum(1) for b in batches]
        )
        similarity = shared / (self.totals[pairs].sum(1) - shared)
        order = np.argsort(-similarity.round(9), kind="stable")
        order = order[similarity[order] >= _RELATED]
        return [
            pair
            for pair, value in zip(pairs[order].tolist(), similarity[order].tolist(), strict=True)
            if value >= _NEAR or _is_small_change(value, *(self.texts[number] for number in pair))
        ]

    def _candidates(self, labels: Sequence[Hashable]) -> np.ndarray:
        """Pair the texts that are neighbours when a label's are sorted by some MinHashes.

        Two texts share a MinHash with a probability that equals their similarity (Broder, 1997).
        """
        generator, hashes = np.random.RandomState(0), []  # its stream never changes
        for _ in range(_HASHES):
            draws = generator.exponential(1 / self.weights).astype(np.float32)
            hashes.append(np.minimum.reduceat(draws[self.rows.indices], self.rows.indptr[:-1]))
        signatures, kinds = np.array(hashes), np.empty(len(labels), int)
        for kind, numbers in enumerate(_grouped(labels)):
            kinds[numbers] = kind
        found = []
        for start in range(_HASHES):
            order = np.lexsort([*signatures.take(range(start, start + 3), 0, mode="wrap"), kinds])
            ordered = signatures[:, order]
            is_likely = (ordered[:, 1:] == ordered[:, :-1]).mean(0) >= _RELATED / 2
            found.append(np.c_[order[:-1], order[1:]][is_likely & (np.diff(kinds[order]) == 0)])
        codes = np.unique(np.sort(np.vstack(found)) @ [len(labels), 1])
        return np.stack(np.divmod(codes, len(labels)), 1)
