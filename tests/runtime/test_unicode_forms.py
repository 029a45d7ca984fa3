from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outclass.runtime.unicode_forms import NormalisingTokenizer, normalise_text
from outclass.runtime.word_tokenizer import CONVENTIONS, WordTokenizer
from outclass.runtime.words import tokenize

CUTS = [
    tokenize,
    WordTokenizer(),
    WordTokenizer(("acronyms", "abbreviations")),
    WordTokenizer(tuple(CONVENTIONS)),
]
WORDS = ["Zoë", "É.", "U.S.", "Łódź's", "3.5%", "서울에서", "ガス", "Việt", "well-known", "(ß)"]


def wide(text):
    return "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in text)


@pytest.mark.parametrize("text", ["ﬁne oﬃce", "ｶﾞｽ", "𝐎𝐬𝐥𝐨 𝟐", "ﻣﺼﺮ", "Ｚｏｅ\u0308", "a\xa0b"])
def test_other_drawings_of_a_letter_become_what_nfkc_gives(text):
    assert normalise_text(text) == normalize("NFKC", text) != text


@pytest.mark.parametrize("text", ["10²", "½", "น้ำ", "ㅋㅋ", "Acme™", "well…", "ĳ"])
def test_characters_with_a_meaning_of_their_own_stay(text):
    assert normalise_text(text) == text


@given(st.lists(st.sampled_from(WORDS), min_size=1), st.sampled_from(CUTS))
def test_every_form_has_the_same_words_at_its_own_offsets(words, cut):
    text = " ".join(words)
    expected = [token.text for token in cut(text)]
    for form in (normalize("NFD", text), wide(text), wide(normalize("NFD", text))):
        tokens = NormalisingTokenizer(cut)(form)
        assert [token.text for token in tokens] == expected
        assert [normalize("NFKC", form[start:end]) for _, start, end in tokens] == expected
