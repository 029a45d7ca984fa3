"""Character spans never decide where words end, and are scored as they were given."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outclass.datasets.options import DatasetOptions
from outclass.datasets.splits import read_splits
from outclass.datasets.storage import read_sentences, write_stored
from outclass.formats import InMemory, read_file
from outclass.formats.predictions import read_predictions
from outclass.metrics.mistakes import confident_mistakes
from outclass.metrics.official import count
from outclass.runtime.errors import InputError
from outclass.runtime.raw_text import request
from outclass.runtime.tags import from_tags, to_tags
from outclass.runtime.tasks import NER
from outclass.runtime.word_tokenizer import WordTokenizer


def passage(*arguments, **keywords):
    return next(iter(request(*arguments, **keywords).passages), None)


def record(text, *spans):
    return json.dumps({"text": text, "spans": [[*span, "X"] for span in spans]}) + "\n"


def read(content):
    return read_file(InMemory(map(json.loads, content.splitlines())))


def as_learnt(sentence):
    """The answer of a model that has learnt its training tags by heart."""
    return replace(sentence, annotations=from_tags(to_tags(sentence)))


@given(st.text("aZs1 .-'เมี่서을東\u0301👩", min_size=1).filter(str.strip), st.data())
def test_words_are_those_of_prediction_whatever_the_spans(text, data):
    edges = sorted(data.draw(st.sets(st.integers(0, len(text)))))
    spans = [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=False) if text[a:b].strip()]
    (sentence,), (bare,) = (read(record(text, *each)).sentences for each in (spans, []))
    raw = passage(text, NER, tokenizer=WordTokenizer.of([sentence]))
    assert sentence.words == bare.words == raw.sentence.words

    # An answer counts as right just when its character offsets are gold's.
    gold = {(b - len(text[a:b].lstrip()), a + len(text[a:b].rstrip())) for a, b in spans}
    answers = [one.spans[0] for one in as_learnt(sentence).annotations]
    found = {(raw.offsets[span.start][0], raw.offsets[span.end - 1][1]) for span in answers}
    scores = count("entity-f1", "O", [sentence], [as_learnt(sentence)]).overall()
    assert scores["recall"] == len(gold & found) / max(len(gold), 1)
    assert scores["precision"] == len(gold & found) / max(len(found), 1)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Nike's shoes", "Nike"),
        ("an Oslo-based firm", "Oslo"),
        ("Ankara'da", "Ankara"),
        ("Oslo🎉", "Oslo"),
        ("지민은 부산에서 왔다", "부산"),
        ("ฉันไปน่านพรุ่งนี้", "น่าน"),
        ("ខ្ញុំទៅភ្នំពេញថ្ងៃនេះ", "ភ្នំពេញ"),
        ("မန္တလေးသို့သွား", "မန္တလေး"),
    ],
)
def test_a_name_without_spaces_around_it_can_be_found(text, name):
    reading = read(record(text, (text.index(name), text.index(name) + len(name))))
    (sentence,) = reading.sentences
    assert as_learnt(sentence) == sentence
    assert "".join(sentence.text_of(sentence.annotations[0].spans[0])) == name
    assert not reading.warnings


@pytest.mark.parametrize(
    ("text", "span", "cause", "example"),
    [
        ("at Oslofjord", (3, 7), "only part of a word", "'Oslo' in 'Oslofjord'"),
        ("at Oslo now", (3, 6), "one character short", "'Osl' in 'Oslo'"),
        ("at Bergen today", (5, 11), "shifted offsets", "'rgen t' in 'Bergen today'"),
        ("at Bode\u0301", (3, 7), "its accent", "'Bode' in 'Bode\u0301'"),
    ],
)
def test_a_span_inside_a_word_is_quoted_with_its_cause(text, span, cause, example):
    (warning,) = read(record("Mia", (0, 3)) + record(text, span) * 2).warnings
    assert cause in warning
    assert warning.endswith(f": 2, the first at record 2: {example}")


def test_a_span_inside_a_word_is_still_missed_once_stored(tmp_path):
    write_stored(read(record("at Oslofjord", (3, 7))).sentences, tmp_path / "stored")
    (gold,) = read_sentences(tmp_path / "stored")
    (mistake,) = confident_mistakes(NER, [gold], [as_learnt(gold)], [[1.0]])
    sides = [mistake.describe(side) for side in (mistake.gold, mistake.predicted)]
    assert (mistake.kind, sides) == ("wrong-boundary", ["X: Oslo", "X: Oslofjord"])


def test_an_imported_prediction_is_not_widened_into_a_right_one(tmp_path):
    path = tmp_path / "predicted.jsonl"
    path.write_text(record("at Oslofjord", (3, 7)))
    with pytest.raises(InputError, match="inside a word"):
        read_predictions(path, read(record("at Oslofjord", (3, 12))))
    gold = read_file(path)
    assert read_predictions(path, gold).sentences == (as_learnt(gold.sentences[0]),)


def test_a_test_file_of_spans_is_cut_as_a_tokenised_training_file(tmp_path):
    paths = {"train": tmp_path / "train.conll", "test": tmp_path / "test.jsonl"}
    paths["train"].write_text("U.N. B-X\nenvoy O\n")
    paths["test"].write_text(record("The U.S. envoy's", (4, 8)))
    (sentence,) = read_splits("a", paths, DatasetOptions()).splits["test"]
    assert sentence.words == ("The", "U.S.", "envoy", "'s")
