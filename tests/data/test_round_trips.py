"""Sentences are written in each format by the plain writers here, and must be read back."""

import csv
import io
import json
from contextlib import suppress
from itertools import accumulate
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outclass.data.passages import read_passages
from outclass.data.readers import ReadOptions, read_file
from outclass.data.storage import encode_sentences
from outclass.data.tags import to_tags
from outclass.errors import InputError

WORDS = ["Mia", "café", "NA", "null", "7", "O", "text", '"', ",", ";", "#", "&", "’", "<"]
TYPES = ["PER", "work-of-art"]
# A sentence is a list of chunks, each with its words and its type or None. The first one shows
# what tells the schemes apart: a long entity, one of its type next to it, and a word outside.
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
PREFIXES = {"IOB2": "BBII", "BIOES": "SBIE", "BILOU": "UBIL", "BMES": "SBME", "IO": "IIII"}
few = settings(max_examples=15)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trips")
    (folder / "labels.txt").write_text("\n".join(NUMBERED))
    return folder / "data"


NUMBERED = ["O", *(f"{prefix}-{kind}" for kind in TYPES for prefix in "BI")]


def words(sentence):
    return [word for part, _ in sentence for word in part]


def entities(sentence):
    starts = accumulate((len(part) for part, _ in sentence), initial=0)
    return [
        (at, at + len(p), kind) for at, (p, kind) in zip(starts, sentence, strict=False) if kind
    ]


def tags(sentence, scheme="IOB2"):
    found, before = [], None
    for part, kind in sentence:
        alone, first, middle, last = PREFIXES.get(scheme) or ("BBII" if kind == before else "IIII")
        marks = alone if len(part) == 1 else first + middle * (len(part) - 2) + last
        found += [f"{mark}-{kind}" if kind else "O" for mark in marks]
        before = kind
    return found


def text(sentence):
    return " ".join(words(sentence))


def ranges(sentence):
    starts = list(accumulate((len(word) + 1 for word in words(sentence)), initial=0))
    return [(starts[start], starts[end] - 1, kind) for start, end, kind in entities(sentence)]


def spans(sentence):
    return [{"start": start, "end": end, "label": kind} for start, end, kind in ranges(sentence)]


def columns(corpus, row="{word}\t{tag}", scheme="IOB2", above=""):
    return "\n".join(
        above
        + "".join(
            row.format(n=n, word=word, tag=tag) + "\n"
            for n, (word, tag) in enumerate(zip(words(s), tags(s, scheme), strict=True), start=1)
        )
        for s in corpus
    )


def lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def table(rows, delimiter=","):
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return written.getvalue()


def word_rows(corpus):
    return [
        [n, *pair] for n, s in enumerate(corpus) for pair in zip(words(s), tags(s), strict=True)
    ]


def studio_task(s):
    values = ({"start": a, "end": b, "text": text(s)[a:b], "labels": [k]} for a, b, k in ranges(s))
    results = [{"type": "labels", "value": value} for value in values]
    return {"data": {"body": text(s)}, "annotations": [{"result": results}]}


def pubtator(corpus):
    return "\n".join(
        f"{n}|t|{text(s)}\n{n}|a|\n"
        + "".join(f"{n}\t{a}\t{b}\t{text(s)[a:b]}\t{kind}\tD1\n" for a, b, kind in ranges(s))
        for n, s in enumerate(corpus)
    )


def tacred(corpus):
    return json.dumps(
        [
            {"token": words(s), "relation": label(s), "subj_start": 0, "subj_end": 0}
            | {"obj_start": 0, "obj_end": len(words(s)) - 1}
            | {"stanford_head": list(range(len(words(s)))), "stanford_deprel": words(s)}
            for s in corpus
        ]
    )


def semeval2014(corpus):
    def term(start, end, kind):
        return f'<aspectTerm from="{start}" to="{end}" polarity="{kind}"/>'

    sentences = (
        f'<sentence id="{n}"><text>{escape(text(s))}</text>'
        f"<aspectTerms>{''.join(term(*each) for each in ranges(s))}</aspectTerms></sentence>\n"
        for n, s in enumerate(corpus)
    )
    return f"<sentences>\n{''.join(sentences)}</sentences>"


def label(sentence):
    return sentence[0][1] or "NA"


SPAN_WRITERS = {
    "columns": columns,
    "columns tag first": lambda c: columns(c, "{tag} {word}"),
    "columns tag between": lambda c: columns(c, "{word} NN {tag} B-NP"),
    "columns numbered": lambda c: columns(c, "{n}\t{word}\t{tag}\t_", above="# id = 1\n"),
    "json": lambda c: lines({"tokens": words(s), "tags": tags(s)} for s in c),
    "json numbered": lambda c: json.dumps(
        [{"tokens": words(s), "ner_tags": [NUMBERED.index(t) for t in tags(s)]} for s in c],
        indent=1,
    ),
    "json spans": lambda c: lines({"text": text(s), "entities": spans(s)} for s in c),
    "doccano": lambda c: lines({"text": text(s), "label": ranges(s)} for s in c),
    "prodigy": lambda c: lines({"text": text(s), "spans": spans(s), "answer": "accept"} for s in c),
    "label-studio": lambda c: json.dumps(list(map(studio_task, c))),
    "csv": lambda c: table([["Sentence #", "Word", "Tag"], *word_rows(c)]),
    "csv titled": lambda c: table([["Notes"], [], ["SENT_ID", "TOKEN", "NER"], *word_rows(c)], ";"),
    "tsv": lambda c: table([["sentence_id", "word", "label"], *word_rows(c)], "\t"),
    "tsv unquoted": lambda c: "word\ttag\n" + columns(c),
    "pubtator": pubtator,
    "semeval2014": semeval2014,
}
LABEL_WRITERS = {
    "json": lambda c: lines({"text": text(s), "label": label(s)} for s in c),
    "csv": lambda c: table([["id", "Intent", "Utterance"], *([1, label(s), text(s)] for s in c)]),
    "tsv": lambda c: table([["text", "label"], *([text(s), label(s)] for s in c)], "\t"),
    "tacred": tacred,
}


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
        for sentence in reading.sentences if reading.task == "ner" else ():
            to_tags(sentence)
    for task in ("ner", "text", "relation", "aspect"):
        with suppress(InputError):
            read_passages(path, task, None)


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
