"""The same examples in every container, among other columns, give the same sentences."""

import csv
import json
import random

import pandas as pd
import pytest
from tool_files import parquet, workbook

from outclass.formats import InMemory, ReadOptions, read_file
from outclass.formats.unlabelled import read_items
from outclass.runtime.tasks import TEXT

WORDS = ["tea", "café", "NA", "7", '"', ",", ";", "null", "text", "été", "|", "bus"]
NAMES = {
    "text": ["text", "Text", "utterance", "body", "Tweet Text", "Anfrage"],
    "label": ["label", "LABEL", "intent", "Category", "gold_label"],
    "word": ["tokens", "Words"],
    "tag": ["ner_tags", "Tags", "labels"],
    "spans": ["entities", "spans", "label"],
}
EXTRAS = {
    "id": lambda n: n + 100,
    "created_at": lambda n: f"2024-03-{n + 10}",
    "source": lambda n: ("web", "app")[n % 2],
    "confidence": lambda n: 0.25 + n / 100,
    "is_new": lambda n: n % 2,
    "remarks": lambda n: None,
}


def examples(chance, task):
    """Columns by their roles, and each example's words with its labels and their first words."""
    rows = [["Mia", "said", *chance.choices(WORDS, k=3), str(n)] for n in range(10)]
    texts = list(map(" ".join, rows))
    if task == "text":
        labels = [("lost card", "NA", "2")[n % 3] for n in range(10)]
        expected = [[(label, [])] for label in labels]
        return {"text": texts, "label": labels}, list(zip(rows, expected, strict=True))
    expected = [(row, [("PER", [0])] if n % 3 else []) for n, row in enumerate(rows)]
    tags = [["B-PER" if found else "O"] + ["O"] * 5 for _, found in expected]
    columns = {
        "tags": {"word": rows, "tag": tags},
        "spaced tags": {"text": texts, "tag": list(map(" ".join, tags))},
        "spans": {
            "text": texts,
            "spans": [[{"start": 0, "end": 3, "label": "PER"}] * len(e) for _, e in expected],
        },
    }
    return columns[task], expected


def as_cells(frame):
    cells = frame.map(lambda cell: json.dumps(cell) if isinstance(cell, list) else cell)
    return [list(frame), *cells.astype(object).to_numpy().tolist()]


def saved(folder, frame, chance):
    """Also as Windows and spreadsheets save them, with a title and with empty rows."""
    header, *rows = as_cells(frame)
    for delimiter, encoding in (
        (",", "utf-8"),
        (";", "cp1252"),
        ("\t", "utf-16"),
        (",", "utf-8-sig"),
    ):
        blank = [[""] * len(header)] * chance.randrange(2)
        title = [["Our data", *[""] * (len(header) - 1)], *blank] * chance.randrange(2)
        with (path := folder / "a.csv").open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows([*title, header, *rows, *blank])
        yield path
    frame.to_csv(path := folder / "pandas.csv")
    yield path
    for orient in ("records", "columns", "split"):
        frame.to_json(path := folder / "a.json", orient=orient)
        yield path
    lines = frame.to_json(orient="records", lines=True, force_ascii=False)
    (path := folder / "a.jsonl").write_text(lines, "utf-8-sig", newline="\r\n")
    yield path
    yield workbook(folder / "a.xlsx", data=[["Our data"], [], header, *rows])
    yield parquet(folder / "a.parquet", frame.to_dict("list"))


def text_of(item):
    content = item.content
    return content.text if hasattr(content, "text") else content[0]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("task", ["text", "tags", "spaced tags", "spans"])
def test_every_container_gives_the_same_sentences_and_items(tmp_path, task, seed):
    chance = random.Random(f"{task} {seed}")
    roles, expected = examples(chance, task)
    columns = [(chance.choice(NAMES[role]), cells) for role, cells in roles.items()]
    extras = chance.sample(sorted(EXTRAS), chance.randrange(len(EXTRAS)))
    columns += [(name, list(map(EXTRAS[name], range(10)))) for name in extras]
    frame = pd.DataFrame(dict(chance.sample(columns, len(columns))))
    texts, predicting = [" ".join(words) for words, _ in expected], ReadOptions(predicting=TEXT)
    (batch,) = read_items(InMemory(frame), predicting)
    assert list(map(text_of, batch.items)) == texts
    for path in saved(tmp_path, frame, chance):
        reading = read_file(path)
        found = [
            (list(s.words), [(a.label, [span.start for span in a.spans]) for a in s.annotations])
            for s in reading.sentences
        ]
        assert found == expected, (path.name, reading.details)
        assert set(extras) - {"remarks", "id"} <= set(reading.unread)
        items = [item for batch in read_items(path, predicting) for item in batch.items]
        assert [text_of(item) for item in items if item.content] == texts, path.name
