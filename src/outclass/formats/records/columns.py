"""Views records by column, and keeps the roles that those columns have so far."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

from outclass.formats.errors import excerpt, unexpected
from outclass.formats.reading import ReadOptions, Role
from outclass.formats.records.cells import (
    FLAGS,
    TRUTH,
    Record,
    are_tags,
    as_label,
    cell_items,
    is_number,
    one_spelling,
    parsed_list,
)
from outclass.formats.records.names import (
    LIKELY,
    UNKNOWN,
    USUAL,
    columns_flag,
    given_columns,
    is_key,
    rank,
    which_column,
)
from outclass.runtime.tasks import TEXT

_SAMPLE = 500
_TAG_GAP = re.compile(r"[\s,]+")
_SEVERAL_WORDS = re.compile(r"\S\s+\S|[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]{5}")

Shape = Literal["tags", "spans", "label"]


class Column:
    """A column is judged by a sample of the cells that are not empty, from all over the file."""

    def __init__(self, name: str, cells: list[Any]):
        self.name, filled = name, [cell for cell in cells if cell not in (None, "", [], "[]")]
        self.filled, sample = len(filled), filled[:: 1 + len(filled) // _SAMPLE]
        texts = [cell for cell in sample if isinstance(cell, str)]
        self._has_literals = all(text.startswith("[") for text in texts) and (
            "[]" in cells or any(map(parsed_list, texts))
        )
        self._has_spaced_tags = not self._has_literals and self._are_spaced_tags(texts)
        self._has_label_objects = rank(name, "label") < UNKNOWN and _are_label_objects(sample)
        self.values = list(map(self.decoded, sample))
        self.has_lists = self._has_literals or any(
            isinstance(cell, list) for cell in self.values or cells
        )
        self.items = [item for value in self.values for item in cell_items(value)]
        self.is_nested = any(isinstance(item, list | dict) for item in self.items)
        self.is_flat = not self.has_lists and not self.is_nested

    def decoded(self, cell: Any) -> Any:
        """Put a list in place of the text that a table has for it, or of objects of labels."""
        if self._has_label_objects and (labels := _labels_of(cell)) is not None:
            return labels
        if not isinstance(cell, str) or not (self._has_literals or self._has_spaced_tags):
            return cell
        if self._has_spaced_tags or not cell:
            return _TAG_GAP.split(cell.strip()) if cell else None
        return cell if (items := parsed_list(cell)) is None else items

    @cached_property
    def labels(self) -> set[str]:
        return set(map(_folded, self.items))

    @property
    def recurs(self) -> bool:
        """Labels come again; ids, dates and names do not."""
        return not self.is_nested and len(self.labels) < len(self.items)

    @property
    def is_numeric(self) -> bool:
        return bool(self.labels) and all(name in TRUTH or is_number(name) for name in self.labels)

    @cached_property
    def is_binary(self) -> bool:
        """A stray cell does not hide a column of flags, since `has_flag` will name it."""
        strays = [cell for cell in map(_folded, self.items) if cell not in FLAGS]
        is_few = 3 * len(strays) < len(self.items) and not any(map(is_number, strays))
        return self.is_flat and is_few

    @cached_property
    def is_indicator(self) -> bool:
        """Tell whether each cell lists a 0 or 1 for every label, as SetFit takes them."""
        widths = {len(cell_items(value)) for value in self.values}
        return len(widths) == 1 and widths != {1} and self.labels <= {"0", "1", "true", "false"}

    def has_flag(self, cell: Any) -> bool:
        if (label := _folded(as_label(cell))) not in ("", "nan", *FLAGS):
            raise unexpected(f"0 or 1 under {excerpt(self.name)}", cell)
        return FLAGS.get(label, False)

    @cached_property
    def is_prose(self) -> bool:
        texts = [str(value) for value in self.values if self.is_flat]
        wordy = (_SEVERAL_WORDS.search(text) and any(map(str.isalpha, text)) for text in texts)
        return 2 * sum(map(bool, wordy)) > len(texts)

    @property
    def is_categorical(self) -> bool:
        """Tell whether it has a few names, which may be of several words but are no sentences."""
        words = sum(len(name.split()) for name in self.labels)
        is_few = 2 * len(self.labels) <= len(self.items) and words <= 4 * len(self.labels)
        return self.recurs and not self.is_measured and (is_few or not self.is_prose)

    @property
    def is_measured(self) -> bool:
        return any(re.fullmatch(r"-?\d*[.,]\d+(e.*)?", name) for name in self.labels)

    @cached_property
    def has_tags(self) -> bool:
        return not self.is_nested and are_tags(list(map(str, self.items)))

    def _are_spaced_tags(self, texts: list[str]) -> bool:
        if rank(self.name, "text") <= LIKELY or not any(map(_TAG_GAP.search, texts)):
            return False
        rows = [_TAG_GAP.split(text.strip(), _SAMPLE)[:_SAMPLE] for text in texts]
        tags = [tag for row in rows for tag in row]
        is_named = min(rank(self.name, "tag"), rank(self.name, "label")) <= USUAL
        are_numbers = is_named and all(map(is_number, tags)) and len(tags) > 3 * len(rows)
        return len(tags) > 1.5 * len(rows) and (are_numbers or are_tags(tags))


class Columns:
    """`chosen` has the column of each role, and `shape` says what the labels are like."""

    def __init__(self, records: list[Record], options: ReadOptions):
        self.records, self.options, cells = records, options, defaultdict(list)
        for record in records:
            for name, cell in record.items():
                cells[name].append(cell)
        self.by_name = {name: Column(name, found) for name, found in cells.items()}
        self.names = list(self.by_name)
        # These hold a text's labels together. Each has a label's name, or is a flag for its own.
        self.label_columns: list[Column] = []
        if "+" in (joined := options.columns.get("label", "")) and joined not in self.names:
            parts = (replace(options, columns={"label": part}) for part in joined.split("+"))
            found = (name for part in parts for name in given_columns(self.names, part).values())
            self.label_columns = [self.by_name[name] for name in found]
            others = dict(options.columns)
            del others["label"]
            options = replace(options, columns=others)
        self.given = given_columns(self.names, options)
        self.chosen: dict[Role, Column] = {r: self.by_name[n] for r, n in self.given.items()}
        self.task, self.has_terms = TEXT, False
        self.shape: Shape = "label"

    def row(self, record: Record) -> dict[Role, Any]:
        row = {role: c.decoded(record.get(c.name)) for role, c in self.chosen.items()}
        if self.label_columns:
            cells = [(c, c.decoded(record.get(c.name))) for c in self.label_columns]
            row["label"] = [c.name for c, cell in cells if c.is_binary and c.has_flag(cell)]
            row["label"] += [x for c, cell in cells if not c.is_binary for x in cell_items(cell)]
        elif self.shape == "label" and (column := self.chosen.get("label")) and column.is_indicator:
            flags = enumerate(cell_items(row["label"]))
            row["label"] = [number for number, cell in flags if column.has_flag(cell)]
        return row

    @property
    def free(self) -> list[Column]:
        taken = {column.name for column in (*self.chosen.values(), *self.label_columns)}
        return [column for name, column in self.by_name.items() if name not in taken]

    @property
    def are_nameless(self) -> bool:
        return all(n.isdecimal() or is_key(n) or not c.filled for n, c in self.by_name.items())

    @property
    def has_a_word_a_row(self) -> bool:
        return "word" in self.chosen and self.chosen["word"].is_flat

    def named(self, role: Role) -> list[Column]:
        return [c for c in self.free if rank(c.name, role) <= USUAL and not c.is_nested]

    def choose(
        self, role: Role, among: Iterable[Column], ranked: Callable[[Column], float] | None = None
    ) -> None:
        """Choose the column that ranks first. If another ranks as high and differs, ask."""
        ranks = {c: ranked(c) if ranked else rank(c.name, role) for c in among}
        if role not in self.chosen and ranks:
            best = min(ranks.values())
            first, *others = (column for column in ranks if ranks[column] == best)
            self.refuse_rivals(role, first, others)
            self.chosen[role] = first

    def refuse_rivals(self, role: Role, first: Column, others: Iterable[Column]) -> None:
        rivals = [
            other.name
            for other in others
            if any(record.get(first.name) != record.get(other.name) for record in self.records)
        ]
        if rivals:
            raise which_column(role, [first.name, *rivals], self.names, self.options)

    def is_in_text(self, column: Column) -> bool:
        """Tell whether most cells are a part of their row's text, as an aspect term is."""
        pairs = [(r.get(column.name), r.get(self.chosen["text"].name)) for r in self.records[:200]]
        found = [_plain(term) in _plain(text) for term, text in pairs if term]
        return column.is_flat and not column.is_numeric and 4 * sum(found) > 3 * len(found)

    def flag(self, **chosen: str | list[str]) -> str:
        return columns_flag(self.names, self.options, **chosen)

    def __str__(self) -> str:
        return ", ".join(excerpt(name, 30) for name in self.names[:20])


def _labels_of(cell: Any) -> list[Any] | None:
    """Read an object with a flag for each label, or a list of objects as `predict` writes it."""
    if isinstance(cell, dict) and all(flag in (0, 1) for flag in cell.values()):
        return [label for label, flag in cell.items() if flag]
    if isinstance(cell, list) and all(
        isinstance(item, dict) and item.keys() - {"score"} == {"label"} for item in cell
    ):
        return [item["label"] for item in cell]
    return None


def _are_label_objects(cells: list[Any]) -> bool:
    """Some tools list every label for every text, and then only the scores tell them apart."""
    if not cells or any(_labels_of(cell) is None for cell in cells):
        return False
    sets = {frozenset(map(str, _labels_of(cell) or ())) for cell in cells}
    return len(sets) > 1 or len(sets.pop()) < 2


def _folded(label: object) -> str:
    return one_spelling(str(label).strip()).casefold()


def _plain(cell: object) -> str:
    return " ".join(str(cell).casefold().split())
