"""Which column of some records holds what. Each is read or named, and rivals get a question."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from itertools import pairwise
from typing import Any, Literal

from outclass.data.excerpts import excerpt
from outclass.data.records import Task
from outclass.errors import InputError
from outclass.formats.base import Record, Records, Role
from outclass.formats.builder import Builder
from outclass.formats.cells import Column, is_true
from outclass.formats.columns import tag_column, word_column
from outclass.formats.names import (
    LIKELY,
    UNKNOWN,
    USUAL,
    columns_flag,
    given_columns,
    id_among,
    is_bookkeeping,
    is_key,
    rank,
    which_column,
)

Shape = Literal["tags", "spans", "label"]  # of a column that could hold the answers
_FEW_ROWS = 8  # among which a label may well not come again


class Roles:
    """`controls` are the keys that an annotation tool says were filled in by its users."""

    def __init__(self, builder: Builder, records: Records, controls: Collection[str] = ()):
        self.builder, self.options, self.controls = builder, builder.options, controls
        self.records = [record for _, record in records if record]
        cells = defaultdict(list)
        for record in self.records:
            for name, cell in record.items():
                cells[name].append(cell)
        self.columns = {name: Column(name, found) for name, found in cells.items()}
        self.names = list(self.columns)
        self.given = given_columns(self.names, self.options)
        self.chosen = dict(self.given)
        self.flags: list[str] = []  # a column for each label, in place of a column of labels
        self.shape: Shape | None = None
        self.task: Task = "text"
        self._choose_input()
        self._choose_answers()
        if self.shape != "tags" and "text" in self.chosen:
            self.chosen.pop("word", None)
        elif "word" in self.chosen:
            self.chosen.pop("text", None)
        if self.shape in ("label", None) and "text" in self.chosen:
            self._choose_rest()
        if (key := id_among(self.names)) and key not in self.chosen.values():
            self.chosen.setdefault("id", key)
        self._name_unread()
        self.records = []

    def row(self, record: Record) -> dict[Role, Any]:
        row = {r: self.columns[name].decoded(record.get(name)) for r, name in self.chosen.items()}
        if self.flags:
            row["label"] = [name for name in self.flags if is_true(record.get(name))]
        return row

    @property
    def has_a_word_a_row(self) -> bool:
        return "word" in self.chosen and self.columns[self.chosen["word"]].is_flat

    def _free(self) -> list[Column]:
        taken = {*self.chosen.values(), *self.flags}
        return [column for name, column in self.columns.items() if name not in taken]

    def _choose(
        self, role: Role, columns: Iterable[Column], ranked: Callable[[Column], float] | None = None
    ) -> None:
        """The column that ranks first, unless another ranks as high and differs from it."""
        ranks = {c.name: ranked(c) if ranked else rank(c.name, role) for c in columns}
        if role not in self.chosen and ranks:
            best = min(ranks.values())
            first, *others = (name for name in ranks if ranks[name] == best)
            if rivals := [name for name in others if self._differ(first, name)]:
                raise which_column(role, [first, *rivals], self.names, self.options)
            self.chosen[role] = first

    def _named(self, role: Role) -> list[Column]:
        return [c for c in self._free() if rank(c.name, role) <= USUAL and not c.is_nested]

    def _differ(self, first: str, second: str) -> bool:
        return any(record.get(first) != record.get(second) for record in self.records)

    def _choose_input(self) -> None:
        if "text" not in self.given:
            self._choose_words()
        if self.has_a_word_a_row:
            return self._choose("sentence", self._named("sentence"))
        free = [c for c in self._free() if not c.is_nested and c.name not in self.controls]
        named = [c for c in free if rank(c.name, "text") < UNKNOWN]
        others = [c for c in free if c.is_flat and c.filled and not self._has_other_role(c)]
        prose = [c for c in others if c.is_prose]
        prose = [c for c in prose if not c.is_categorical] or prose
        sure = [c for c in named if rank(c.name, "text") == 0 or self._is_full_of_text(c, prose)]
        if "word" in self.chosen:
            self._choose("text", (c for c in sure if c.is_flat and rank(c.name, "text") <= USUAL))
        elif len(prose) == 2 and not self.given and all(map(str.isdecimal, self.names)):
            self.chosen |= {"text": prose[0].name, "second": prose[1].name}
        else:
            texts = [c for c in others if not c.is_numeric]
            self._choose("text", sure or prose or named or texts or others)
        if "text" in self.chosen and self.columns[self.chosen["text"]].has_lists:
            self.chosen["word"] = self.chosen.pop("text")
        if not {"text", "word"} & self.chosen.keys():
            raise InputError(f"no text was found among {self._listed()}. Add --columns text=NAME.")
        return None

    def _is_full_of_text(self, column: Column, prose: Collection[Column]) -> bool:
        is_text = column.is_prose or column.has_lists or not (prose or column.is_numeric)
        return is_text and (2 * column.filled > len(self.records) or set(prose) <= {column})

    def _has_other_role(self, column: Column) -> bool:
        is_named = any(rank(column.name, role) <= USUAL for role in ("label", "tag", "second"))
        return is_named or is_bookkeeping(column.name)

    def _choose_words(self) -> None:
        """Beside a text, a column such as `words` may be a count. Tags show that it is not."""
        columns = list(self.columns.values())
        if all(c.is_flat and not c.is_prose and c.name.isdecimal() for c in columns):
            rows = [[str(r.get(name, "")) for name in self.names] for r in self.records[:2000]]
            if not self.given and len(columns) > 1 and (tag := tag_column(rows)) is not None:
                word = word_column(rows, tag)
                self.chosen |= {"word": self.names[word], "tag": self.names[tag]}
                # Numbers before the word name sentences if they repeat, and otherwise count words.
                repeats = sum(a[0] == b[0] for a, b in pairwise(rows))
                if word > 0 and tag != 0 and len(rows) > 1 and 2 * repeats >= len(rows) - 1:
                    self.chosen["sentence"] = self.names[0]
        has_tags = "tag" in self.given or any(c.is_flat and c.has_tags for c in columns)
        has_text = any(rank(n, "text") < min(rank(n, "sentence"), UNKNOWN) for n in self.names)
        words = [c for c in self._named("word") if c.has_lists or has_tags or not has_text]
        self._choose("word", words)
        chosen = self.columns.get(self.chosen.get("word", ""))
        if chosen and chosen.is_prose and not has_tags:  # a sentence's words, with spaces between
            self.chosen["text"] = self.chosen.pop("word")

    def _shape(self, column: Column) -> Shape | None:
        if column.is_nested or (column.has_lists and not column.filled):
            is_named = self._rank(column, "spans") < UNKNOWN or column.name in self.given.values()
            return "spans" if column.has_lists and (is_named or _has_offsets(column)) else None
        if self.has_a_word_a_row:
            return "tags"
        if not column.has_lists:
            return "label"
        source = self.columns[self.chosen.get("word") or self.chosen["text"]]
        longest, agreeing = max(map(_length, column.values)), 0
        for record in self.records[:200]:
            cells = (each.decoded(record.get(each.name)) for each in (source, column))
            agreeing += len(set(map(_length, cells))) == 1
        is_aligned = 2 * agreeing > len(self.records[:200])
        if source.has_lists:
            return "tags" if column.has_tags or is_aligned else "label"
        return (
            "tags" if longest > 1 and (column.has_tags or (is_aligned and longest > 2)) else "label"
        )

    def _rank(self, column: Column, shape: Shape) -> float:
        name = column.name
        if self.controls:
            return USUAL if name in self.controls and not is_bookkeeping(name) else UNKNOWN
        is_prediction = self.options.answers and rank(name, "prediction") < UNKNOWN
        if is_prediction and not is_bookkeeping(name) and not column.is_measured:
            return -1
        label, tag = rank(name, "label"), rank(name, "tag")
        if label == LIKELY and (is_bookkeeping(name) or rank(name, "prediction") < UNKNOWN):
            label = UNKNOWN
        if shape == "label":
            return min(label, 1.5 if tag <= USUAL else UNKNOWN)
        own = rank(name, "spans") if shape == "spans" else tag
        return min(own, label + 1.2, tag + 1.5, UNKNOWN)

    def _known(self) -> set[str]:
        return {label.casefold() for label in self.options.keep}

    def _choose_answers(self) -> None:
        """The task, and the column of its labels, tags or spans."""
        stated = [self.chosen.pop(r) for r in ("prediction", "tag", "label") if r in self.chosen]
        shapes = {c.name: shape for c in self._free() if (shape := self._shape(c))}
        ranks = {name: self._rank(self.columns[name], shape) for name, shape in shapes.items()}
        for name, shape in shapes.items():
            column = self.columns[name]
            is_evident = column.has_tags if shape == "tags" else shape == "spans"
            if is_evident and not is_bookkeeping(name) and not self.controls:
                ranks[name] = min(ranks[name], 3.5)
        if stated and ("prediction" in self.given or min(ranks.values(), default=0) >= 0):
            if stated[0] not in shapes:
                raise InputError(f"{excerpt(stated[0])} holds no labels. Name another column.")
            ranks = {stated[0]: -2}
        named = [self.columns[name] for name in ranks if ranks[name] < UNKNOWN]
        named = named or self._unnamed_labels(shapes)
        if not (columns := self._of_one_task(named, shapes)):
            return
        self.shape = shapes[columns[0].name]
        role: Role = "tag" if shapes[columns[0].name] == "tags" else "label"
        if self.options.predicting:  # it needs only the spans whose relations are asked for
            self.chosen |= {role: columns[0].name} if self.task == "relation" else {}
            return
        asked: Role = "prediction" if self.options.answers else role
        self._choose(asked, columns, lambda column: ranks[column.name])
        chosen = self.columns[name := self.chosen.pop(asked)]
        self.chosen[role], self.shape = name, shapes[name]
        if ranks[name] != -1 and asked not in self.given and not self.controls:
            others = (c for c in self._free() if shapes.get(c.name) == self.shape)
            if rivals := [c.name for c in others if self._is_rival(c, chosen, ranks[name])]:
                raise which_column(asked, [name, *rivals], self.names, self.options)

    def _of_one_task(self, columns: list[Column], shapes: dict[str, Shape]) -> list[Column]:
        entities = [column for column in columns if shapes[column.name] != "label"]
        labels = [column for column in columns if shapes[column.name] == "label"]
        filled = {"ner": [c for c in entities if c.filled], "text": [c for c in labels if c.filled]}
        held: list[Task] = [task for task in ("ner", "text") if filled[task]]
        held = held or ["text" if labels or not entities else "ner"]
        possible: list[Task] = ["ner"] if entities else []
        if (
            any(shapes[column.name] == "spans" for column in filled["ner"])
            and "text" in self.chosen
        ):
            links = self.columns.get("relations")
            (held if links and links.is_nested else possible).append("relation")
        self.task = self.builder.choose_task(held, possible)
        if self.task == "relation" and "relations" in self.columns:
            self.chosen["relations"] = "relations"
        return (filled["text"] or labels) if self.task == "text" else (filled["ner"] or entities)

    def _unnamed_labels(self, shapes: dict[str, Shape]) -> list[Column]:
        """The one column that is left, whatever its name, or else a 0 or 1 for each label."""
        if self.options.predicting:
            return []
        free = [c for c in self._free() if c.filled and c.name in shapes and not is_key(c.name)]
        labels = [c for c in free if c.is_categorical and not is_bookkeeping(c.name)]
        is_nameless = all(map(str.isdecimal, self.names))
        if len(free) == 1 and (len(self._free()) == 1 or "Unnamed: 0" in self.names):
            if free[0].recurs or (len(self.records) < _FEW_ROWS and "Unnamed" not in free[0].name):
                return free
        elif is_nameless and labels:
            return labels
        flags = [c.name for c in free if c.is_binary and not is_bookkeeping(c.name)]
        if len(flags) > 1 and all(column.is_binary for column in labels):
            self.flags, self.shape = flags, "label"
            return []
        role = "tag" if self.has_a_word_a_row else "label"
        answers = [columns_flag(self.names, self.options, **{role: c.name}) for c in labels[:8]]
        raise InputError(
            f"no {role} column was found among {self._listed()}. If the file is labelled, add "
            f"{' or '.join(answers) or f'--columns {role}=NAME'}."
        )

    def _is_rival(self, other: Column, chosen: Column, chosen_rank: float) -> bool:
        """Whether it has the same labels in other rows, or the chosen name proves too little."""
        answers, name = self.options.answers, other.name
        if is_bookkeeping(name) or 2 * other.filled <= chosen.filled:
            return False
        if not answers and (chosen_rank < 0 or rank(name, "prediction") < UNKNOWN):
            return False
        # A target that is no number is as often what a stance or a sentiment is about.
        is_weak = chosen_rank == LIKELY or (
            chosen.name.lower() == "target" and not chosen.is_numeric
        )
        if self.shape == "label" and is_weak and other.is_categorical:
            return not other.is_numeric and len(other.labels) > 1
        if rank(chosen.name, "label") == USUAL and chosen.name.lower().startswith("gold"):
            return False
        known = chosen.labels | self._known() if answers else chosen.labels
        is_alike = 2 * len(other.labels & known) > len(other.labels) or (
            other.has_tags and chosen.has_tags
        )
        is_telling = answers or not other.is_numeric or rank(name, "label") < UNKNOWN
        return bool(is_alike and is_telling) and self._differ(name, chosen.name)

    def _choose_rest(self) -> None:
        """What else belongs to the input: an aspect, or a second text."""
        options = self.options
        task = options.predicting or options.task
        if task == "aspect" and "second" in self.chosen:
            self.chosen["aspect"] = self.chosen.pop("second")
        if task in (None, "aspect"):
            aspects = [c for c in self._named("aspect") if c.is_flat and c.filled]
            if options.aspects == "terms":
                aspects = [column for column in aspects if rank(column.name, "aspect")]
            elif task == "aspect":
                aspects = aspects or [c for c in self._free() if c.name.lower() == "category"]
            self._choose("aspect", (c for c in aspects if c.name != "span" or self.is_in_text(c)))
        if "aspect" in self.chosen or options.pairs is False or task not in (None, "text"):
            return
        prose = [c for c in self._free() if c.is_prose and not self._has_other_role(c)]
        self._choose("second", self._named("second") or (prose if options.pairs else []))
        if "second" in self.chosen or "text" in self.given or "label" not in self.chosen:
            return
        text = self.chosen["text"]
        for column in self._free():
            is_term = column.is_flat and not column.is_numeric and self.is_in_text(column)
            if (is_term or column in prose) and self._decides_labels(column.name):
                more = {"aspect" if is_term else "second": column.name}
                raise InputError(
                    f"the label of a text changes with {excerpt(column.name)}. Is that a part of "
                    f"the example? If so, add {columns_flag(self.names, options, **more)}, and "
                    f"otherwise {columns_flag(self.names, options, text=text)}."
                )

    def is_in_text(self, column: Column) -> bool:
        pairs = [(r.get(column.name), r.get(self.chosen["text"])) for r in self.records[:200]]
        found = [str(term).casefold() in str(text).casefold() for term, text in pairs if term]
        return 10 * sum(found) > 9 * len(found)

    def _decides_labels(self, name: str) -> bool:
        """Whether a good part of the texts come again with other labels, but never with this."""

        def distinct(*names: str) -> int:
            return len({tuple(str(record.get(n)) for n in names) for record in self.records})

        text, label = self.chosen["text"], self.chosen["label"]
        is_common = 10 * distinct(text, label) > 11 * distinct(text)
        return is_common and distinct(text, name) == distinct(text, name, label)

    def _name_unread(self) -> None:
        builder, labelled = self.builder, not self.options.predicting
        builder.columns = read = dict(self.chosen)
        read.pop("id", None)
        if self.flags:
            read["label"] = "+".join(self.flags)
        aspect = self.columns.get(self.chosen.get("aspect", ""))
        self.has_terms = self.options.aspects == "terms" or bool(
            aspect
            and not self.options.aspects
            and rank(aspect.name, "aspect")
            and self.is_in_text(aspect)
        )
        for column in filter(lambda column: column.filled, self._free()):
            name, role = column.name, ""
            builder.unread.append(name)
            if is_bookkeeping(name) or len(builder.unread) > 20:
                continue
            if column.is_prose and not column.is_categorical and not self._has_other_role(column):
                is_pair = labelled and self.shape == "label" and "second" not in read
                role = "" if "text" in self.given else "second" if is_pair else "text"
            elif self._shape(column) == self.shape and not {"label", "tag"} & self.given.keys():
                could_be = (
                    column.is_categorical or self._rank(column, self.shape or "label") < UNKNOWN
                )
                role = "" if not (labelled and could_be) else "tag" if "tag" in read else "label"
            if role and not self.options.answers:
                flag = columns_flag(self.names, self.options, **{role: name})
                builder.warnings.append(f"the column {name[:30]} was not read (for it, add {flag})")

    def _listed(self) -> str:
        return ", ".join(excerpt(name, 30) for name in self.names[:20])


def _length(cell: Any) -> int:
    return len(cell if isinstance(cell, list) else str(cell).split())


def _has_offsets(column: Column) -> bool:
    match column.items[0] if column.items else None:
        case [int(), int(), str()]:
            return True
        case dict(span) if {"start", "start_offset"} & span.keys():
            return bool({"label", "labels", "type"} & span.keys())
    return False
