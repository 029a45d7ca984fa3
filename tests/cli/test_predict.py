"""`predict` gives a result for each row, as the rows arrive, and one for a whole document."""

import json
import os
import re
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from projects import ROOT

import outclass
from outclass.cli.predict import predict
from outclass.model.pipeline import Pipeline
from outclass.runtime.errors import InputError
from outclass.runtime.labels import Labels
from outclass.runtime.model import Scorer
from outclass.runtime.scores import Scores
from outclass.runtime.subwords import Splitter, Text
from outclass.runtime.tasks import NER

(MODEL,) = (ROOT / "tests/formats/format-1").glob("results/runs/*/model")


class Gazetteer(Scorer):
    """A tagger whose answers are known: Holm goes on with a name only in Mia's sentence."""

    task = NER

    def score(self, sentences):
        where = [(n, at, at + 1) for n, s in enumerate(sentences) for at in range(len(s.words))]
        tags = np.array([{"Mia": 1, "Holm": 2}.get(w, 0) for s in sentences for w in s.words])
        labels = Labels(("O", "B-PER", "I-PER"), "token")
        return Scores(labels, np.array(where), np.eye(3, dtype=np.float32)[tags], tags)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content, name="new.txt", **flags):
        Path(name).write_bytes(content.encode(flags.get("encoding", "utf-8")))
        predict(MODEL, Path(name), Path("out.jsonl"), **flags)
        return list(map(json.loads, Path("out.jsonl").read_text().splitlines()))

    return run


@pytest.fixture
def gazetteer(monkeypatch):
    monkeypatch.setattr(Pipeline, "open", lambda *_: Pipeline(Gazetteer()))


def test_results_line_up_with_the_rows_and_take_the_flags(run):
    texts = ["Mia left Oslo", "", "Ада met Mia"]
    table = "key,body\n" + "".join(f"k{n},{text}\n" for n, text in enumerate(texts))
    model, found = outclass.load(MODEL), []
    for flags in ({}, {"top": 2}, {"threshold": 1.0}):  # each replaces the output before it
        found.append(run(table, columns="text=body,id=key", encoding="cp1251", **flags))
        expected = enumerate(model.predict(texts, **flags))
        assert found[-1] == [{"line": n + 2, "id": f"k{n}"} | result for n, result in expected]
    assert found[0] != found[1] != found[2]


def test_a_fault_late_in_the_input_leaves_earlier_predictions(run, gazetteer, monkeypatch):
    monkeypatch.setattr("outclass.formats.text.BLOCK_BYTES", 16)
    Path("out.jsonl").symlink_to("kept.jsonl")
    before = run("Mia\n")
    with pytest.raises(InputError, match=r"new\.jsonl:10: the JSON is broken"):
        run('{"text": "a"}\n' * 9 + "{", "new.jsonl")
    assert [json.loads(Path("kept.jsonl").read_text())] == before


@pytest.mark.parametrize(
    ("header", "row", "end"),
    [("", "{}", "\n"), ("id,text\n", '1,"{}"', "\r\n"), ("", '{{"text": "{}"}}', "\n\n")],
)
def test_standard_input_is_answered_as_it_arrives(gazetteer, monkeypatch, header, row, end):
    (stdin, asking), (answers, stdout) = (map(open, os.pipe(), "rw") for _ in range(2))
    monkeypatch.setattr(sys, "stdin", stdin)
    monkeypatch.setattr(sys, "stdout", stdout)
    with stdin, answers, ThreadPoolExecutor(2) as pool, stdout:
        running = pool.submit(predict, MODEL, Path("-"))
        with asking:
            print(header, end="", file=asking, flush=True)
            for text in ("Mia left", "Zoë came"):
                print(row.format(text), end=end, file=asking, flush=True)
                assert json.loads(pool.submit(answers.readline).result(30))["text"] == text
        running.result(30)


@pytest.mark.parametrize("width", [55, None])
def test_a_document_has_offsets_into_the_file(run, gazetteer, width):
    text = "Then Mia Holm went to sea, as she had said. It took Mia Holm a year or so. " * 700
    text = textwrap.fill(text, width).replace("\n", "\r\n") if width else text
    (result,) = run(text)
    names = [(found.start(), found.end(), found[0]) for found in re.finditer(r"Mia\s+Holm", text)]
    assert [(one["start"], one["end"], one["text"]) for one in result["entities"]] == names
    assert not width or "Mia\r\nHolm" in text
    assert [result] == [{"line": 1} | one for one in Pipeline(Gazetteer()).predict(text)]


def test_a_short_file_is_a_document_when_asked(run, gazetteer):
    assert len(run("Hello.\n\nMia\nHolm left.\n")) == 4
    (result,) = run("Hello.\n\nMia\nHolm left.\n", format="document")
    assert [(one["start"], one["text"]) for one in result["entities"]] == [(8, "Mia\nHolm")]


def test_the_splitter_forgets_words_without_changing_them(toy_encoder, monkeypatch):
    from transformers import AutoTokenizer

    monkeypatch.setattr("outclass.runtime.subwords._KNOWN_WORDS", 10)
    splitter = Splitter(tokenizer := AutoTokenizer.from_pretrained(toy_encoder))
    for number in range(100):
        expected = tokenizer(f"the x{number}", add_special_tokens=False)["input_ids"]
        assert splitter.split(Text(("the", f"x{number}"))).ids.tolist() == expected
    assert len(splitter._known) <= 12
