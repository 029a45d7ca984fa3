"""Sentences are written in each format by plain writers, and must be read back."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from writers import (
    LABEL_WRITERS,
    NUMBERED,
    PREFIXES,
    SPAN_WRITERS,
    TYPES,
    columns,
    entities,
    label,
    lines,
    words,
)

from outclass.datasets.storage import encode_sentences
from outclass.formats import ReadOptions, read_file
from outclass.formats.unlabelled import read_passages
from outclass.runtime.errors import InputError
from outclass.runtime.tags import to_tags
from outclass.runtime.tasks import TASKS

WORDS = ["Mia", "café", "NA", "null", "7", "O", "text", '"', ",", ";", "#", "&", "’", "<"]
# The first sentence shows what tells the schemes apart: a long entity, one of its type next to it,
# and a word outside.
FIRST = [(["Ada", "de", "Berg"], "PER"), (["Bo"], "PER"), (["sings", "again"], None)]
chunk = st.tuples(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=3), st.sampled_from([None, *TYPES])
)
corpora = st.lists(st.lists(chunk, min_size=1, max_size=4), min_size=1, max_size=4).map(
    lambda rest: [FIRST, *rest]
)
savings = st.tuples(
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]), st.sampled_from(["\n", "\r\n"])
)
few = settings(max_examples=15)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trips")
    (folder / "labels.txt").write_text("\n".join(NUMBERED))
    return folder / "data"


def saved(path, content, saving=("utf-8", "\n")):
    path.write_bytes(content.replace("\n", saving[1]).encode(saving[0]))
    return read_file(path)


def found(reading):
    return [
        (list(s.words), [(a.spans[0].start, a.spans[0].end, a.label) for a in s.annotations])
        for s in reading.sentences
    ]


@pytest.mark.parametrize("name", SPAN_WRITERS)
@few
@given(corpus=corpora, saving=savings)
def test_spans_survive_each_format(path, name, corpus, saving):
    reading = saved(path, SPAN_WRITERS[name](corpus), saving)
    assert reading.format == name.split()[0]
    assert found(reading) == [(words(s), entities(s)) for s in corpus]


@pytest.mark.parametrize("scheme", [*PREFIXES, "IOB1"])
@few
@given(corpus=corpora)
def test_entities_survive_each_scheme(path, scheme, corpus):
    if scheme == "IO":  # it cannot part two entities of one type
        corpus = [[part for each in s for part in (each, (["and"], None))] for s in corpus]
    reading = saved(path, columns(corpus, scheme=scheme))
    assert (reading.scheme, reading.repairs) == (scheme, 0)
    assert found(reading) == [(words(s), entities(s)) for s in corpus]


@pytest.mark.parametrize("name", LABEL_WRITERS)
@few
@given(corpus=corpora, saving=savings)
def test_labels_survive_each_format(path, name, corpus, saving):
    reading = saved(path, LABEL_WRITERS[name](corpus), saving)
    assert reading.format == name
    assert [(list(s.words), s.annotations[0].label) for s in reading.sentences] == [
        (words(s), label(s)) for s in corpus
    ]


SCRAPS = [
    *'"\t\n ,;|[]{}<>#-09\0\\',
    "",
    "null",
    "[]",
    "{}",
    "true",
    "-1",
    "1e9",
    "\\ud800",
    "<e1>",
]
edits = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 30), st.sampled_from(SCRAPS)), min_size=1, max_size=4
)


def read_every_way(path):
    with suppress(InputError):
        reading = read_file(path)
        encode_sentences(reading.sentences)
        for sentence in reading.sentences if reading.task.name == "ner" else ():
            to_tags(sentence)
    for task in TASKS.values():
        with suppress(InputError):
            read_passages(path, ReadOptions(predicting=task))


@pytest.mark.parametrize("write", [*SPAN_WRITERS.values(), *LABEL_WRITERS.values()])
@few
@given(corpus=corpora, edits=edits)
def test_mangled_files_are_read_or_refused(path, write, corpus, edits):
    content = write(corpus)
    for place, length, scrap in edits:
        at = int(place * len(content))
        content = content[:at] + scrap + content[at + length :]
    path.write_text(content, encoding="utf-8")
    read_every_way(path)


KEYS = ["text", "tokens", "tags", "label", "spans", "data", "annotations", "result", "value"]
KEYS += ["start", "end", "token", "subj_start", "answer", "accept", "second"]
values = st.recursive(
    st.sampled_from([None, True, 0, 2, -1, 0.5, "", " ", "O", "B-X", "a b"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
)


@given(
    records=st.lists(st.dictionaries(st.sampled_from(KEYS), values), min_size=1, max_size=2),
    format=st.sampled_from(["json", "prodigy", "label-studio", "tacred"]),
)
def test_records_of_any_shape_are_read_or_refused(path, records, format):
    path.write_text(lines({"text": "a b"} | record for record in records), encoding="utf-8")
    read_every_way(path)
    with suppress(InputError):
        read_file(path, ReadOptions(format))
