"""The time and the allocated memory of reading files, with the ratios to a tenth of their size."""

import json
import time
import tracemalloc
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from openpyxl import Workbook

from benchmarks.shared import Figures, corpus, write_conll, write_csv
from outclass.formats import read_file
from outclass.runtime.sentences import Sentence


def entities(sentence: Sentence) -> list[tuple[int, int, str]]:
    at = list(accumulate((len(word) + 1 for word in sentence.words), initial=0))
    return [(at[a.spans[0].start], at[a.spans[0].end] - 1, a.label) for a in sentence.annotations]


def write_xlsx(name: str, sentences: Sequence[Sentence]) -> None:
    sheet = (book := Workbook()).active
    sheet.append(("text", "label"))
    for sentence in sentences:
        sheet.append((" ".join(sentence.words), sentence.annotations[0].label))
    book.save(name)


def write_label_studio(name: str, sentences: Sequence[Sentence]) -> None:
    def task(sentence: Sentence) -> object:
        values = ({"start": a, "end": b, "labels": [label]} for a, b, label in entities(sentence))
        annotation = {"result": [{"value": value} for value in values]}
        return {"data": {"text": " ".join(sentence.words)}, "annotations": [annotation] * 2}

    Path(name).write_text(json.dumps(list(map(task, sentences))))


def write_spacy_examples(name: str, sentences: Sequence[Sentence]) -> None:
    rows = (f"{(' '.join(s.words), {'entities': entities(s)})!a},\n" for s in sentences)
    Path(name).write_text(f"DATA = [\n{''.join(rows)}]")


def measure(path: Path) -> dict[str, float]:
    """Tracing memory is slow, so it has its own pass."""
    start = time.process_time()
    read_file(path)
    seconds = time.process_time() - start
    tracemalloc.start()
    read_file(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return {"cpu_seconds": seconds, "peak_megabytes": peak / 1e6}


def main(sentences: int = 10_000, copies_of_conll: int = 10) -> Figures:
    conll = [sentence for split in corpus("conll2003").splits.values() for sentence in split]
    sample = [sentence for sentence in corpus("sample-ner").splits["train"] if sentence.annotations]
    repeated = (sample * sentences)[:sentences]
    for name, write, whole in [
        ("columns.conll", write_conll, conll * copies_of_conll or repeated),
        ("table.csv", write_csv, repeated),
        ("table.xlsx", write_xlsx, repeated),
        ("label-studio.json", write_label_studio, repeated),
        ("spacy-examples.py", write_spacy_examples, repeated),
    ]:
        found = []
        for size in (20, len(whole) // 10, len(whole)):  # The first pays for the imports.
            write(name, whole[:size])
            found.append(measure(Path(name)))
        _, tenth, figures = found
        yield name, figures | {"ratios": [figures[key] / tenth[key] for key in figures]}
