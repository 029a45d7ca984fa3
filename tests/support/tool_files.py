"""The same two examples in the files of each tool."""

import json

TEXTS = ["Mia Lund left Oslo.", "it rains"]
ENTITIES = [[(0, 8, "PER"), (14, 18, "LOC")], []]
LABELS = ["trip", "weather"]
WORDS = [["Mia", "Lund", "left", "Oslo", "."], ["it", "rains"]]
TAGS = [["B-PER", "I-PER", "O", "B-LOC", "O"], ["O", "O"]]
NAMES = ["O", "B-PER", "I-PER", "B-LOC"]
RASA = """version: "3.1"
nlu:
- intent: trip
  examples: |
    - [Mia Lund](PER:mia) left [Oslo]{"entity": "LOC", "role": "from"}.
- regex: code
  examples: |
    - [0-9]{4}
- intent: weather
  examples:
  - text: |
      it rains
    metadata: {mood: grey}
"""
ANNOTATIONS = "T1\tPER 0 8\tMia Lund\nT2\tLOC 14 18\tOslo\nR1\tLeft Arg1:T1 Arg2:T2\t\n"


def write(folder, files):
    """The path of the first."""
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / next(iter(files))


def labelled(reading):
    """Each label with the words that it is about."""
    return [
        (each.label, *(" ".join(one.text_of(span)) for span in each.spans))
        for one in reading.sentences
        for each in one.annotations
    ]


def conllu(*rows):
    """Of a sentence's lines, each an id, a word and the MISC column."""
    return "".join(f"{n}\t{word}\t_\t_\t_\t_\t0\tdep\t_\t{misc}\n" for n, word, misc in rows) + "\n"


def workbook(path, **sheets):
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def parquet(path, columns, features=None):
    import pyarrow.parquet

    metadata = features and {"huggingface": json.dumps({"info": {"features": features}})}
    pyarrow.parquet.write_table(pyarrow.table(columns, metadata=metadata), path)
    return path


def docbin(path, change=lambda doc: None):
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    docs = []
    for words, tags, label in zip(WORDS, TAGS, LABELS, strict=True):
        spaces = [after != "." for after in words[1:]] + [False]
        docs.append(doc := Doc(Vocab(), words, spaces, ents=tags))
        doc.cats = {name: float(name == label) for name in LABELS}
        change(doc)
    DocBin(docs=docs).to_disk(path)
    return path


def _brat(folder):
    files = {"a.txt": TEXTS[0], "a.ann": ANNOTATIONS, "b.txt": TEXTS[1], "b.ann": ""}
    return write(folder / "brat", files).parent


def _parallel(folder):
    columns = {"seq.in": WORDS, "seq.out": TAGS, "label": [[label] for label in LABELS]}
    files = {name: "\n".join(map(" ".join, rows)) for name, rows in columns.items()}
    return write(folder / "train", files).parent


def _conllu(folder):
    sentences = (
        conllu(*((n + 1, word, f"NER={tags[n]}") for n, word in enumerate(words)))
        for words, tags in zip(WORDS, TAGS, strict=True)
    )
    return write(folder, {"a.conllu": "# text = one, two, three\n" + "".join(sentences)})


EXAMPLES = [
    (text, {"entities": entities, "cats": {name: name == label for name in LABELS}})
    for text, entities, label in zip(TEXTS, ENTITIES, LABELS, strict=True)
]
_CLASS = {"_type": "ClassLabel"}
_BOTH = ("ner", "text")
# The format, the tasks whose labels the file has, and its writer.
TOOLS = {
    "brat": ("brat", ["ner"], _brat),
    "conllu": ("conllu", ["ner"], _conllu),
    "rasa": ("rasa", _BOTH, lambda folder: write(folder, {"nlu.yml": RASA})),
    "parallel": ("parallel", _BOTH, _parallel),
    "docbin": ("spacy", _BOTH, lambda folder: docbin(folder / "a.spacy")),
    "spacy json": (
        "spacy-examples",
        _BOTH,
        lambda folder: write(folder, {"a.json": json.dumps(EXAMPLES, indent=1)}),
    ),
    "spacy lines": (
        "spacy-examples",
        _BOTH,
        lambda folder: write(folder, {"a.jsonl": "\n".join(map(json.dumps, EXAMPLES))}),
    ),
    "spacy python": (
        "spacy-examples",
        _BOTH,
        lambda folder: write(folder, {"a.py": f"import spacy\n\nTRAIN_DATA = {EXAMPLES}\n"}),
    ),
    "fasttext": (
        "fasttext",
        ["text"],
        lambda folder: write(
            folder, {"a.txt": f"__label__trip\u00a0, {TEXTS[0]}\n\n{TEXTS[1]}\t__label__weather\n"}
        ),
    ),
    "xlsx": (
        "xlsx",
        ["text"],
        lambda folder: workbook(
            folder / "a.xlsx", one=[["text", "label"], *zip(TEXTS, LABELS, strict=True)]
        ),
    ),
    "parquet texts": (
        "parquet",
        ["text"],
        lambda folder: parquet(
            folder / "a.parquet",
            {"text": TEXTS, "label": [0, 1]},
            {"label": _CLASS | {"names": LABELS}},
        ),
    ),
    "parquet lists": (
        "parquet",
        ["ner"],
        lambda folder: parquet(
            folder / "a.parquet",
            {"tokens": WORDS, "ner_tags": [list(map(NAMES.index, tags)) for tags in TAGS]},
            {"ner_tags": {"_type": "Sequence", "feature": _CLASS | {"names": NAMES}}},
        ),
    ),
    "parquet words": (
        "parquet",
        ["ner"],
        lambda folder: parquet(
            folder / "a.parquet",
            {"sentence_id": [0] * 5 + [1] * 2, "word": sum(WORDS, []), "tag": sum(TAGS, [])},  # noqa: RUF017
        ),
    ),
}
CASES = [(tool, task) for tool, (_, tasks, _) in TOOLS.items() for task in tasks]
