"""Reads brat's standoff files: NAME.txt has a document, and NAME.ann its entities and relations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import permutations
from pathlib import Path
from unicodedata import normalize

from outclass.advice import option
from outclass.formats.builder import Builder, Document, Mark
from outclass.formats.errors import Fault, excerpt
from outclass.formats.offsets import checked
from outclass.formats.relations import MOST_ENTITIES, Link, add_pairs
from outclass.formats.spans import add_marked
from outclass.formats.text import check_size, filled_lines, opening, with_lf
from outclass.runtime.errors import InputError
from outclass.runtime.tasks import NER, RELATION

EXPECTED = "a folder with NAME.ann beside each NAME.txt"
_RANGE = r"\d{1,12} +\d{1,12}"
_ENTITY = re.compile(rf"(T\S*)\s+(\S+) +({_RANGE}(?: *; *{_RANGE})*)(?:[\t ](.*))?")
_RELATION = re.compile(r"R\S*\s+(\S+)\s+([^\s:]+):(\S+)\s+([^\s:]+):(\S+)(?:\t.*)?")
_EQUIVALENCE = re.compile(r"\*\s+(\S+)((?: +\S+){2,})(?:\t.*)?")
_EVENT = re.compile(r"(E\S*)\s+[^\s:]+:(\S+).*")
_REMARK = re.compile(r"[AMN#]\S*\s.*")  # These are attributes, normalisations and notes.


@dataclass
class _Document:
    """`path` is that of the annotations. An entity has fragments, and an event a trigger."""

    path: Path
    text: str = ""
    entities: dict[str, list[Mark]] = field(default_factory=dict)
    relations: list[Link] = field(default_factory=list)
    triggers: dict[str, str] = field(default_factory=dict)


def read(builder: Builder) -> None:
    """An item to predict on is a document or, for a relation model, a pair of its entities."""
    named, options, documents = builder.path, builder.options, list(_documents(builder))
    has_relations = any(document.relations for document in documents)
    task = builder.choose_task([NER, RELATION] if has_relations else [NER], [RELATION])
    has_negatives = options.is_prediction or options.unannotated == "negative"
    for document in documents:
        builder.path, builder.line = document.path, 1
        name = document.path.relative_to(named if named.is_dir() else named.parent).with_suffix("")
        if task.marks_spans:
            add_pairs(builder, document.text, *_linked(document), name.as_posix())
        elif options.predicting:
            builder.offer(Document(document.text), name.as_posix())
        elif document.entities or has_negatives:
            marks = list(_entities(builder, document))
            add_marked(builder, document.text, marks, name.as_posix(), always_split=True)
        else:
            remedy = f"if they have no entities, add {option('unannotated', 'negative')}"
            builder.leave_out(f"documents with no annotations ({remedy})")
    builder.path = named


def _documents(builder: Builder) -> Iterator[_Document]:
    named, size = builder.path, 0
    # Archives made on a Mac have a hidden twin of each file.
    files = sorted(named.rglob("[!.]*.ann")) if named.is_dir() else [named.with_suffix(".ann")]
    for file in files:
        with opening(file):
            size += file.stat().st_size
        if not (beside := file.with_suffix(".txt")).is_file():
            raise InputError(f"its text is missing. Put {beside.name} beside it.", file)
        size += beside.stat().st_size
    check_size(size, named)
    if len(folders := {file.parent for file in files}) > 1:
        builder.warnings.append(f"the documents of {len(folders)} folders were read together")
    texts = {text for folder in folders for text in folder.glob("[!.]*.txt") if named.is_dir()}
    if alone := sorted(texts - {file.with_suffix(".txt") for file in files}):
        what = "texts with no .ann file were left out"
        builder.warnings.append(f"{what}: {len(alone):,}, the first {alone[0].name}")
    for file in files:
        builder.path, document = file, _Document(file)
        for line in builder.walk(filled_lines(builder.read(file).text)):
            _parse(builder, document, line.strip())
        document.text = _as_counted(builder.read(file.with_suffix(".txt")).verbatim, document)
        for marks in document.entities.values():
            marks[:] = (_in_text(document, mark) for mark in marks)
        yield document


def _parse(builder: Builder, document: _Document, line: str) -> None:
    if entity := _ENTITY.fullmatch(line):
        name, label, ranges, quote = entity.groups()
        if name in document.entities:
            raise Fault(f"the id {name} is used twice. Change one.")
        edges = (part.split() for part in ranges.split(";"))
        marks = [Mark(int(start), int(end), label, builder.line) for start, end in edges]
        document.entities[name] = [marks[0]._replace(quote=quote)] if len(marks) == 1 else marks
    elif relation := _RELATION.fullmatch(line):
        label, role, first, other_role, second = relation.groups()
        if (role.lower(), other_role.lower()) == ("arg2", "arg1"):
            first, second = second, first
        document.relations.append(Link(builder.line, label, first, second))
    elif equal := _EQUIVALENCE.fullmatch(line):
        pairs = permutations(equal[2].split()[:MOST_ENTITIES], 2)
        document.relations += (Link(builder.line, equal[1], *pair) for pair in pairs)
    elif event := _EVENT.fullmatch(line):
        document.triggers[event[1]] = event[2]
        builder.note("events of which only the trigger was read, as an entity")
    elif not _REMARK.fullmatch(line):
        raise Fault(
            "expected an id, a tab and an annotation, as in 'T1<TAB>PER 0 3<TAB>Mia' or "
            f"'R1<TAB>Owns Arg1:T1 Arg2:T2', but found {excerpt(line)}."
        )


def _as_counted(saved: str, document: _Document) -> str:
    """brat counts every character, but git or an editor may since have saved the text anew."""
    plain = saved.removeprefix("\ufeff")
    texts = [plain, with_lf(plain), with_lf(plain).replace("\n", "\r\n")]
    texts += [normalize("NFC", text) for text in texts if not plain.isascii()]
    texts += [" " + text for text in texts if plain != saved]  # brat counted the byte order mark.
    marks = [mark for marks in document.entities.values() for mark in marks]
    return max(dict.fromkeys(texts), key=lambda text: sum(_is_quoted(text, m) for m in marks))


def _is_quoted(text: str, mark: Mark) -> bool:
    return normalize("NFC", text[mark.start : mark.end]) == normalize("NFC", mark.quote or "")


def _in_text(document: _Document, mark: Mark) -> Mark:
    mark = mark._replace(quote=None) if _is_quoted(document.text, mark) else mark
    try:
        return checked(document.text, mark)._replace(quote=None)
    except Fault as fault:
        remedy = f"If {document.path.stem}.txt was edited, restore it."
        raise Fault(f"{fault} {remedy}", mark.line) from None


def _entities(builder: Builder, document: _Document) -> Iterator[Mark]:
    """brat cuts an entity at a line end, so fragments with only white space between are joined."""
    for fragments in document.entities.values():
        first, *others = sorted(fragments)
        parts = [first]
        for mark in others:
            if document.text[parts[-1].end : mark.start].strip():
                parts.append(mark)
            else:
                parts[-1] = parts[-1]._replace(end=max(mark.end, parts[-1].end))
        if len(parts) > 1:
            builder.note("entities with gaps were read as an entity for each part", parts[0].line)
        yield from parts


def _linked(document: _Document) -> tuple[dict[str, Mark], list[Link]]:
    """An entity with gaps is taken from its first character to its last."""
    entities = {}
    for name, fragments in document.entities.items():
        entities[name] = min(fragments)._replace(end=max(mark.end for mark in fragments))
    links = []
    for line, label, *names in document.relations:
        first, second = (document.triggers.get(name, name) for name in names)
        if unknown := [name for name in (first, second) if name not in entities]:
            raise Fault(f"there is no entity {unknown[0]}. Add it.", line)
        links.append(Link(line, label, first, second))
    return entities, links
