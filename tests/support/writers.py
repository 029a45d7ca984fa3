"""Plain writers of each format. A sentence is a list of chunks: words, and their type or None."""

import csv
import io
import json
from itertools import accumulate
from xml.sax.saxutils import escape

TYPES = ["PER", "work-of-art"]
PREFIXES = {"IOB2": "BBII", "BIOES": "SBIE", "BILOU": "UBIL", "BMES": "SBME", "IO": "IIII"}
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
