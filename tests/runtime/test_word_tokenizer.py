import json
import unicodedata
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outclass.runtime.documents import split_sentences
from outclass.runtime.segments import segment
from outclass.runtime.sentences import Sentence
from outclass.runtime.word_tokenizer import CONVENTIONS, WordTokenizer
from outclass.runtime.words import tokenize

TREEBANK = "The U.N. chief met Norway 's well-known envoy , Mr. Holm ."
PIECES = [*"aZs1 \n.,-'’/#_เมี่ក្ကာ서을東", "\u0301", "\u200d", "\ufe0f", "\xad", "👩", "🇳", "\ud83d"]
TEXTS = st.text(st.sampled_from(PIECES)) | st.text()


def cutting_of(*lines):
    return WordTokenizer.of([Sentence("", tuple(line.split())) for line in lines])


def spaced(tokens):
    return " ".join(token.text for token in tokens)


@pytest.mark.parametrize(
    "words",
    [
        "Nike 's / Oslo - based",
        "( l ' Europe ) $ 1,200.50",
        "Nike 의 서 울 에 서",
        "ม า ลี ไ ป น้ำ",
        "ວ ຽ ງ ຈັ ນ",
        "ភ្នំ ពេ ញ",
        "မ န္တ လေး သား",
        "か\u3099 コ ー Oslo 。",
        "Oslo 👨\u200d👩\u200d👧 👍🏽 🇳🇴 🇸🇪 1\ufe0f\u20e3 Mia #\ufe0f\u20e3",
        "Cafe\u0301 / हिन्दी / Ber\xadgen",
        unicodedata.normalize("NFD", "서 울"),
    ],
)
def test_segments_of_text_without_spaces(words):
    assert spaced(segment(words.replace(" ", ""))) == words


def test_plain_words_keep_the_marks_of_punctuation_and_kana():
    words = "か\u3099 #\ufe0f\u20e3 ‼\ufe0f"
    assert spaced(tokenize(words.replace(" ", ""))) == words


@given(TEXTS, st.sets(st.sampled_from(list(CONVENTIONS))), st.booleans())
def test_words_cover_the_text_and_keep_their_marks(text, conventions, has_lexicon):
    tokens = WordTokenizer(tuple(conventions), ("東東", "เ") * has_lexicon)(text)
    assert "".join(token.text for token in tokens) == "".join(text.split())
    for word, start, end in tokens:
        assert text[start:end] == word
        if unicodedata.category(word[0]).startswith("M"):
            assert not text[start - 1 : start].strip()


@given(TEXTS)
def test_a_model_of_text_with_character_spans_cuts_as_its_reader_did(text):
    words = ("a", *(token.text for token in segment(text)))
    assert WordTokenizer.of([Sentence("", words)])(text) == segment(text)


@pytest.mark.parametrize(
    ("training", "text", "words"),
    [
        (TREEBANK, "The U.S. and Germany's envoy", "The U.S. and Germany 's envoy"),
        (TREEBANK, "(J. O'Brien, ex-AT&T) chose B.", "( J. O'Brien , ex-AT&T ) chose B ."),
        ("A well - known U.N. envoy", "Oslo-based U.S. firm", "Oslo - based U.S. firm"),
        ("A well - known U . N . envoy", "U.S. firm", "U . S . firm"),
        ("Ask @mia about Bo's #plan", "@ada: Oslo's #fjord!", "@ada : Oslo's #fjord !"),
        ("Mia, of Oslo, left.", "Ada (Bergen) came.", "Ada (Bergen) came."),
        ("l' ami d' Oslo est là-bas", "l'Europe", "l ' Europe"),
        ("มาลี ไป ลำปาง", "วิชัยไปลำปาง", "วิชัย ไป ลำปาง"),
        ("민수는 서울에 갔다 .", "지민은 부산에 왔다.", "지민은 부산에 왔다 ."),
        ("민수 는 서울 에 갔다 .", "지민는 부산에 갔다.", "지민 는 부산 에 갔다 ."),
        ("我 去 北 京 U.N.", "他去上海", "他 去 上 海"),
    ],
)
def test_raw_text_is_cut_as_the_training_text(training, text, words):
    stored = json.dumps(asdict(cutting_of(training)))
    assert spaced(WordTokenizer.read(json.loads(stored))(text)) == words


def test_a_document_is_cut_so_too():
    text = "Mia, of the U.S. team, won.\n\nBo's team lost. Ada left."
    found = list(split_sentences(text, cutting_of(TREEBANK)))
    expected = ["Mia , of the U.S. team , won .", "Bo 's team lost .", "Ada left ."]
    assert list(map(spaced, found)) == expected
    assert all(text[start:end] == word for tokens in found for word, start, end in tokens)
