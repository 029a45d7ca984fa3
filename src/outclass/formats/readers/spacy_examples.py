"""Reads spaCy's examples, [text, {"entities": ...}] or [text, {"cats": ...}], in JSON or Python."""

import ast
import json
import re
import warnings
from typing import Any

from outclass.formats.builder import Builder
from outclass.formats.detection import JSON_START
from outclass.formats.errors import Fault, unexpected
from outclass.formats.json_text import parse_values
from outclass.formats.readers.json_records import as_records, records_in
from outclass.formats.records.cells import Record, Records
from outclass.formats.records.reader import RecordReader
from outclass.formats.text import filled_lines
from outclass.runtime.tasks import NER, TEXT

EXPECTED = 'a list of [text, {"entities": ...}] or [text, {"cats": ...}], in JSON or Python'
NO_CATEGORY = "other"
_ANSWERS = ("entities", "spans", "cats")
_MOST_PYTHON = 20_000_000  # A syntax tree takes a hundred times the memory of its characters.
_CATS = re.compile(r'"cats"\s*:\s*\{')
_ANNOTATIONS = re.compile(r"""["'],\s*\{\s*["'](?:entities|cats)["']\s*:""")
_PYTHON_LIST = re.compile(
    r"""(?m)^(?:\w+ *= *\[\s*(?:#.*\n\s*)*[(\[]|\[\s*\(|\[\s*\[(?=\s*'))\s*u?["']"""
)
_PAIR_A_LINE = re.compile(r'\s*\[ *"')


def _is_not_json_records(text: str) -> bool:
    """Tell whether these are examples in a layout that the plain JSON reader does not know."""
    is_listed = _PYTHON_LIST.search(text) or _PAIR_A_LINE.match(text)
    return bool(is_listed and _ANNOTATIONS.search(text))


def confirms(text: str) -> bool:
    return _is_not_json_records(text) or bool(re.search(JSON_START, text) and _CATS.search(text))


def read(text: str, builder: Builder) -> None:
    if _PYTHON_LIST.search(text):
        records = as_records(_from_python(text), builder)
    elif _PAIR_A_LINE.match(text):
        pairs = ((n, [part for _, part in parse_values(s, n)]) for n, s in filled_lines(text))
        records = as_records((pair for pair in pairs if pair[1]), builder)
    else:
        records = records_in(text, builder)
    add_documents(builder, records)


def add_documents(builder: Builder, documents: Records) -> None:
    """Read either their entities or their categories."""
    if builder.options.predicting:
        return RecordReader(builder).read(documents)
    held = [NER] if any(_spans(document) for _, document in documents) else []
    held += [TEXT] if any(document.get("cats") for _, document in documents) else []
    task = builder.choose_task(held or [NER])
    cats = [_scores(document) for document in builder.walk(documents) if task.labels_texts]
    is_multi_label = builder.is_multi_label(any(len(_true(scores)) > 1 for scores in cats))
    lists_false = any(len(_true(scores)) < len(scores) for scores in cats)
    records = []
    for document in builder.walk(documents):
        record = {key: document[key] for key in document if key not in _ANSWERS}
        if not task.labels_texts:
            if record.setdefault("entities", _spans(document)) is None:
                builder.leave_out("texts whose entities were never set")
                continue
        elif not (scores := _scores(document)) and is_multi_label and lists_false:
            builder.leave_out("texts whose categories were never set")
            continue
        else:
            record["label"] = _true(scores) if is_multi_label else _categories(builder, scores)
        records.append((builder.line, record))
    return RecordReader(builder).read(records)


def _spans(document: Record) -> Any:
    return document.get("entities", document.get("spans"))


def _scores(document: Record) -> dict[str, float]:
    cats = document.get("cats") or {}
    if not isinstance(cats, dict) or not all(map(_is_score, cats.values())):
        raise unexpected("cats that are true, false or from 0 to 1", cats)
    return cats


def _true(scores: dict[str, float]) -> list[str]:
    return [name for name, score in scores.items() if score >= 0.5]


def _categories(builder: Builder, scores: dict[str, float]) -> list[str] | None:
    """Where categories exclude each other, a text in none of them is in a further one."""
    if (true := _true(scores)) or not scores:
        return true or None
    if sum(scores.values()) > 0.99:  # These are a model's probabilities.
        return [max(scores, key=scores.__getitem__)]
    builder.note(f"texts in none of the categories were labelled {NO_CATEGORY}")
    return [NO_CATEGORY]


def _is_score(value: Any) -> bool:
    return isinstance(value, int | float) and 0 <= value <= 1


class _Constants(ast.NodeTransformer):
    """It puts in the values of names such as LABEL, which spaCy's own example scripts use."""

    def __init__(self, statements: list[ast.stmt]):
        self.values: dict[str, ast.AST] = {}
        for statement in statements:
            match statement:
                case ast.Assign([ast.Name(name)], ast.Constant(str(text))) if len(text) < 100:
                    self.values[name] = ast.Constant(text)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self.values.get(node.id, node)


def _from_python(text: str) -> list[tuple[int, Any]]:
    """The file is parsed and never run."""
    remedy = "Keep only the list of examples, or save it with json.dump."
    if len(text) > _MOST_PYTHON:
        limit = f"a list in Python may have {_MOST_PYTHON:,} characters."
        raise Fault(f"{limit} Save it with json.dump.")
    line = None
    try:
        with warnings.catch_warnings(action="ignore"):  # Backslashes in the texts cause them.
            statements = ast.parse(text.rstrip()).body
        values = (getattr(statement, "value", None) for statement in statements)
        lists = [value.elts for value in values if isinstance(value, ast.List) and value.elts]
        lists = [items for items in lists if isinstance(items[0], ast.Tuple | ast.List)]
        if len(lists) != 1:
            raise Fault(f"expected one list of examples, not {len(lists)}. {remedy}")
        examples, constants = [], _Constants(statements)
        for item in map(constants.visit, lists[0]):
            line = item.lineno
            as_json = json.dumps(ast.literal_eval(item), ensure_ascii=False).encode()
            examples.append((line, json.loads(as_json)))
    except SyntaxError as error:
        raise Fault(f"not valid Python: {error.msg}. {remedy}", error.lineno) from None
    except (ValueError, TypeError, RecursionError, MemoryError):
        raise Fault(f"expected plain texts and numbers. {remedy}", line) from None
    return examples
