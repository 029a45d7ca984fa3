"""Time and peak memory of reading other tools' formats, at 1,000 and 10,000 sentences.

The sentences are copies of the packaged sample. Memory is what Python allocates, so it leaves out
pyarrow's own buffers.
"""

import argparse
import csv
import json
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from reading import measure

from outclass.datasets.catalogue import PACKAGE_DATA
from outclass.formats import read_file
from outclass.runtime.sentences import Sentence
from outclass.runtime.tags import to_tags

SIZES = (1_000, 10_000)
Sentences = Sequence[Sentence]


def text(sentence: Sentence) -> str:
    return " ".join(sentence.words)


def label(sentence: Sentence) -> str:
    return sentence.annotations[0].label if sentence.annotations else "other"


def spans(sentence: Sentence, offset: int = 0) -> list[tuple[int, int, str]]:
    at = list(accumulate((len(word) + 1 for word in sentence.words), initial=offset))
    return [(at[a.spans[0].start], at[a.spans[0].end] - 1, a.label) for a in sentence.annotations]


def brat(folder: Path, sentences: Sentences) -> Path:
    """One document, which is the hardest case."""
    whole, marks, offset = "\n".join(map(text, sentences)), [], 0
    for sentence in sentences:
        marks += spans(sentence, offset)
        offset += len(text(sentence)) + 1
    lines = (f"T{n}\t{kind} {a} {b}\t{whole[a:b]}\n" for n, (a, b, kind) in enumerate(marks))
    written(folder / "a.ann", "".join(lines))
    return written(folder / "a.txt", whole)


def conllu(folder: Path, sentences: Sentences) -> Path:
    def block(one: Sentence) -> str:
        rows = enumerate(zip(one.words, to_tags(one), strict=True), start=1)
        return "".join(f"{n}\t{word}\t_\t_\t_\t_\t0\t_\t_\tNER={tag}\n" for n, (word, tag) in rows)

    return written(folder / "a.conllu", "\n".join(map(block, sentences)))


def spacy(folder: Path, sentences: Sentences) -> Path:
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    vocab = Vocab()
    docs = (Doc(vocab, list(one.words), ents=to_tags(one)) for one in sentences)
    DocBin(docs=docs).to_disk(path := folder / "a.spacy")
    return path


def spacy_examples(folder: Path, sentences: Sentences) -> Path:
    rows = (f"({json.dumps(text(one))}, {{'entities': {spans(one)}}}),\n" for one in sentences)
    return written(folder / "a.py", f"DATA = [\n{''.join(rows)}]")


def rasa(folder: Path, sentences: Sentences) -> Path:
    item = "- intent: {}\n  examples: |\n    - {}\n"
    items = (item.format(label(one), text(one)) for one in sentences)
    return written(folder / "a.yml", "nlu:\n" + "".join(items))


def fasttext(folder: Path, sentences: Sentences) -> Path:
    return written(folder / "a.txt", "".join(f"__label__{label(s)} {text(s)}\n" for s in sentences))


def parallel(folder: Path, sentences: Sentences) -> Path:
    written(folder / "seq.out", "\n".join(" ".join(to_tags(one)) for one in sentences))
    return written(folder / "seq.in", "\n".join(map(text, sentences)))


def parquet(folder: Path, sentences: Sentences) -> Path:
    import pyarrow.parquet

    rows = [{"tokens": one.words, "tags": to_tags(one)} for one in sentences]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path := folder / "a.parquet")
    return path


def xlsx(folder: Path, sentences: Sentences) -> Path:
    from openpyxl import Workbook

    sheet = (book := Workbook()).active
    for row in [("text", "label"), *((text(one), label(one)) for one in sentences)]:
        sheet.append(row)
    book.save(path := folder / "a.xlsx")
    return path


def table(folder: Path, sentences: Sentences) -> Path:
    with (path := folder / "a.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ((n, text(s), label(s), text(s)[::-1], n % 3) for n, s in enumerate(sentences))
        csv.writer(file).writerows([("id", "body", "intent", "title", "team"), *rows])
    return path


def label_studio(folder: Path, sentences: Sentences) -> Path:
    def task(sentence: Sentence) -> object:
        values = ({"start": a, "end": b, "labels": [kind]} for a, b, kind in spans(sentence))
        annotation = {"result": [{"value": value} for value in values]}
        return {"data": {"text": text(sentence)}, "annotations": [annotation] * 2}

    return written(folder / "a.json", json.dumps(list(map(task, sentences))))


def written(path: Path, content: str) -> Path:
    path.write_text(content, "utf-8")
    return path


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    sample = read_file(PACKAGE_DATA / "sample/ner/train.conll").sentences
    tools = (label_studio, brat, conllu, spacy, spacy_examples, rasa, fasttext, parallel)
    for write in (table, xlsx, parquet, *tools):
        results = []
        for size in (len(sample), *SIZES):  # the first pays for the imports
            with TemporaryDirectory() as folder:
                results.append(measure(write(Path(folder), sample * (size // len(sample)))))
        _, (_, seconds, memory), (_, more_seconds, more_memory) = results
        print(
            f"{write.__name__:<15}{more_seconds:5.1f} s {more_memory:4.0f} MB   "
            f"ratios: time {more_seconds / seconds:4.1f}, memory {more_memory / memory:4.1f}"
        )


if __name__ == "__main__":
    main()
