"""spaCy's examples, [text, {"entities": ...}] or [text, {"cats": ...}], in JSON or in Python."""

import ast
import json
import re
import warnings
from pathlib import Path
from typing import Any

from outclass.data.excerpts import excerpt
from outclass.errors import InputError
from outclass.formats.base import Format, Reading, ReadOptions
from outclass.formats.builder import Builder
from outclass.formats.json_layouts import Records, as_records, records_in, unexpected
from outclass.formats.json_records import add_records, without_skipped
from outclass.formats.json_text import looks_like_json, parse_records
from outclass.formats.layers import choose_task

NO_CATEGORY = "other"
_MOST_PYTHON = 20_000_000  # characters; its syntax tree takes a hundred times the memory
_CATS = re.compile(r'"cats"\s*:\s*\{')
_ANNOTATIONS = re.compile(r"""["'],\s*\{\s*["'](?:entities|cats)["']\s*:""")
_PYTHON_LIST = re.compile(
    r"""(?m)^(?:\w+ *= *\[\s*(?:#.*\n\s*)*[(\[]|\[\s*\(|\[\s*\[(?=\s*'))\s*u?["']"""
)
_PAIR_A_LINE = re.compile(r'\s*\[ *"')


def is_not_json_records(text: str) -> bool:
    """Whether these are examples in a layout that the plain JSON reader does not know."""
    is_listed = _PYTHON_LIST.search(text) or _PAIR_A_LINE.match(text)
    return bool(is_listed and _ANNOTATIONS.search(text))


def _recognises(text: str) -> bool:
    return is_not_json_records(text) or bool(looks_like_json(text) and _CATS.search(text))


def _read(text: str, path: Path, options: ReadOptions) -> Reading:
    if _PYTHON_LIST.search(text):
        records = as_records(_from_python(text, path), path)
    elif _PAIR_A_LINE.match(text):
        lines = enumerate(text.split("\n"), start=1)
        pairs = ((n, [part for _, part in parse_records(line, path, n)]) for n, line in lines)
        records = as_records(((n, pair) for n, pair in pairs if pair), path)
    else:
        records = records_in(text, path)
    builder = Builder(path, options)
    add_records(builder, for_one_task(builder, without_skipped(builder, records)))
    return builder.finish(FORMAT.name)


def for_one_task(builder: Builder, records: Records) -> Records:
    """Plain records with either the entities or the category."""
    if builder.options.predicting:
        return [(line, {"text": one.get("text")}) for line, one in records]
    spans = [one.get("entities", one.get("spans")) for _, one in records]
    held = {"ner": any(spans), "text": any(one.get("cats") for _, one in records)}
    kept = []
    task = choose_task(builder, [task for task in ("ner", "text") if held[task]] or ["ner"])
    for (line, one), entities in zip(records, spans, strict=True):
        if task == "text":
            label = _category(builder, one.get("cats") or {}, line)
            kept.append((line, {"text": one.get("text"), "label": label}))
        elif entities is None:
            builder.leave_out("texts whose entities were never set", line)
        else:
            kept.append((line, {"text": one.get("text"), "entities": entities}))
    return kept


def _category(builder: Builder, cats: Any, line: int) -> str:
    if not isinstance(cats, dict) or not all(map(_is_score, cats.values())):
        raise unexpected("cats that are true, false or from 0 to 1", cats, builder.path, line)
    true = [name for name, value in cats.items() if value >= 0.5]
    if len(true) > 1:
        raise InputError(
            f"this example has several categories, {excerpt(true[0])} and {excerpt(true[1])}. "
            "Keep one; outclass gives a text one label.",
            builder.path,
            line,
        )
    if true or not cats:
        return "".join(true)
    if sum(cats.values()) > 0.99:  # a model's probabilities
        return str(max(cats, key=cats.__getitem__))
    builder.note(f"texts in none of the categories were labelled {NO_CATEGORY}", line)
    return NO_CATEGORY


def _is_score(value: Any) -> bool:
    return isinstance(value, int | float) and 0 <= value <= 1


class _Constants(ast.NodeTransformer):
    """Puts in the values of names such as LABEL, which spaCy's own example scripts use."""

    def __init__(self, statements: list[ast.stmt]):
        self.values: dict[str, ast.AST] = {}
        for statement in statements:
            match statement:
                case ast.Assign([ast.Name(name)], ast.Constant(str(text)) as value) if (
                    len(text) < 100
                ):
                    self.values[name] = value

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self.values.get(node.id, node)


def _from_python(text: str, path: Path) -> list[tuple[int, Any]]:
    """The file is parsed and never run."""
    remedy = "Keep only the list of examples, or save it with json.dump."
    if len(text) > _MOST_PYTHON:
        limit = f"a list in Python may have {_MOST_PYTHON:,} characters."
        raise InputError(f"{limit} Save it with json.dump.", path)
    line = None
    try:
        with warnings.catch_warnings(action="ignore"):  # about backslashes in the texts
            statements = ast.parse(text.rstrip()).body
        values = (getattr(statement, "value", None) for statement in statements)
        lists = [value.elts for value in values if isinstance(value, ast.List) and value.elts]
        lists = [each for each in lists if isinstance(each[0], ast.Tuple | ast.List)]
        if len(lists) != 1:
            raise InputError(f"expected one list of examples, not {len(lists)}. {remedy}", path)
        examples, constants = [], _Constants(statements)
        for item in map(constants.visit, lists[0]):
            line = item.lineno
            as_json = json.dumps(ast.literal_eval(item), ensure_ascii=False).encode()
            examples.append((line, json.loads(as_json)))
    except SyntaxError as error:
        raise InputError(f"not valid Python: {error.msg}. {remedy}", path, error.lineno) from None
    except (ValueError, TypeError, RecursionError, MemoryError):
        raise InputError(f"expected plain texts and numbers. {remedy}", path, line) from None
    return examples


FORMAT = Format(
    "spacy-examples",
    'a list of [text, {"entities": ...}] or [text, {"cats": ...}], in JSON or Python',
    _recognises,
    _read,
)
