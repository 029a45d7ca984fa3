"""How an encoder is told which aspect is meant."""

import re
from collections.abc import Sequence

from torch import Tensor

from outclass.data.records import Annotation, Sentence
from outclass.encoders.transformer import Encoded


def category_words(annotation: Annotation) -> tuple[str, ...]:
    """The second segment that names a category, such as FOOD#QUALITY; none for a term."""
    if annotation.spans or not annotation.category:
        return ()
    return tuple(re.findall(r"[^\W_]+", annotation.category)) or (annotation.category,)


def mean_of_ranges(encoded: Encoded, ranges: Sequence[tuple[int, int]]) -> Tensor:
    """[texts, width]: for each text, the mean over one half-open range of its words."""
    shifted = [(a + offset, b + offset) for (a, b), offset in zip(ranges, encoded.offsets, strict=True)]
    return encoded.mean_of(*zip(*shifted, strict=True))


def category_range(sentence: Sentence, annotation: Annotation) -> tuple[int, int]:
    return len(sentence.words), len(sentence.words) + len(category_words(annotation))
