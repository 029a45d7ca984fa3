"""Tells whether a dataset's text is in English, by its script and by chardet's identifier."""

import textwrap
from collections import Counter
from collections.abc import Sequence

import chardet
import regex

from outclass.datasets.sampling import fixed_sample
from outclass.runtime.sentences import Sentence

# From about 7% of other languages, a multilingual encoder does better on the whole. The limit is
# higher, because English tweets, headlines and tables can seem to have that much.
_MOST_FOREIGN = 0.11
_PASSAGE = 200  # The identifier needs about so many characters to be trusted.
# The oddest texts of an English file can fill so many characters, or so much of a short file.
_BY_CHANCE, _BY_CHANCE_SHARE = 80, 0.4
_FEWEST_WORDS = 6  # Fewer different words show no language.
# These are frequent in English and rare in other languages, unlike "a", "in" or "was".
_STOP_WORD = regex.compile(
    r"\b(?:the|and|you|your|that|this|these|with|from|what|how|when|where|which|who|why|it|its|my|"
    r"our|they|their|there|she|his|are|were|been|have|has|does|not|would|should|could|about|please)\b"
)
_STOP_SHARE = 0.15
_MOST_SENTENCES, _MOST_WORDS = 300, 100
_WORD, _LATIN = regex.compile(r"[\p{L}\p{M}]+"), regex.compile(r"\p{Latin}")
_ACCENTED = regex.compile(r"\b\w*\P{ASCII}\w*")


def is_english(sentences: Sequence[Sentence]) -> bool:
    """Names, numbers and addresses say nothing of the language, and so count as English."""
    sample = [(s.words + s.second)[:_MOST_WORDS] for s in fixed_sample(sentences, _MOST_SENTENCES)]
    words = [word for tokens in sample for word in filter(_WORD.fullmatch, tokens)]
    foreign = sum(len(word) + 1.0 for word in words if not _LATIN.match(word))
    # A short text often looks foreign by chance. Such texts are therefore put side by side and
    # judged again in passages, where those that are English look it. A repeat proves nothing more.
    texts = Counter[str]()  # This counts the Latin letters that each text stands for.
    for tokens in sample:
        texts[_common_words(tokens)] += sum(len(word) + 1 for word in tokens if _LATIN.match(word))
    doubtful = [text for text in texts if text and _looks_foreign(text)]
    if len(set((text := " ".join(doubtful)).split())) >= _FEWEST_WORDS:
        count = max(len(text) // _PASSAGE, 1)
        passages = textwrap.wrap(text, len(text) // count + 20)
        proven = sum(map(len, filter(_looks_foreign, passages)))
        by_chance = min(_BY_CHANCE, _BY_CHANCE_SHARE * len(" ".join(texts)))
        foreign += sum(texts[each] for each in doubtful) * max(proven - by_chance, 0) / len(text)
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
    if len(_STOP_WORD.findall(text)) > _STOP_SHARE * len(text.split()):
        return False
    return chardet.detect(_ACCENTED.sub("", text, count=1).encode())["language"] != "en"
