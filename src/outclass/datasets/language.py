"""Tells whether a dataset's text is in English, by its script and by chardet's identifier."""

from collections.abc import Sequence

import chardet
import regex

from outclass.datasets.sampling import fixed_sample
from outclass.runtime.sentences import Sentence

# From about this share of other languages, a multilingual encoder does better on the whole.
_MOST_FOREIGN = 0.07
_PASSAGE = 200  # The identifier needs about so many characters to be trusted.
_BY_CHANCE = 0.7  # The oddest texts of an English file can fill so much of a passage.
_MOST_SENTENCES, _MOST_WORDS = 300, 100
_WORD, _LATIN = regex.compile(r"[\p{L}\p{M}]+"), regex.compile(r"\p{Latin}")
_ACCENTED = regex.compile(r"\b\w*\P{ASCII}\w*")


def is_english(sentences: Sequence[Sentence]) -> bool:
    """Names, numbers and addresses say nothing of the language, and so count as English."""
    sample = [(s.words + s.second)[:_MOST_WORDS] for s in fixed_sample(sentences, _MOST_SENTENCES)]
    words = [word for tokens in sample for word in filter(_WORD.fullmatch, tokens)]
    foreign = sum(len(word) + 1.0 for word in words if not _LATIN.match(word))
    # A short text often looks foreign by chance. Such texts are therefore put side by side and
    # judged again in passages, where those that are English look it.
    text = " ".join(sorted(filter(None, map(_common_words, sample)), key=_looks_foreign))
    count = max(len(text) // _PASSAGE, 1)
    passages = (text[n * len(text) // count : (n + 1) * len(text) // count] for n in range(count))
    foreign += max(sum(map(_looks_foreign, passages)) - _BY_CHANCE, 0) * len(text) / count
    return foreign <= _MOST_FOREIGN * sum(len(word) + 1 for word in words)


def _common_words(tokens: Sequence[str]) -> str:
    """Join the words that show a text's language.

    A word with a capital may be a name, unless the text is a headline or all in capitals.
    """
    words = [token for token in tokens if _WORD.fullmatch(token) and _LATIN.match(token)]
    common = [word for word in words if not word[0].isupper()]
    is_table_row = any(map(str.isdigit, "".join(tokens)))
    return " ".join(common if common or is_table_row else words).lower()


def _looks_foreign(text: str) -> bool:
    """Tell whether chardet takes the text for another language than English.

    The first word with an accent is left out, or else a single café would decide.
    """
    return chardet.detect(_ACCENTED.sub("", text, count=1).encode())["language"] != "en"
