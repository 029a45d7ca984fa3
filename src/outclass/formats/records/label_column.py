"""Decides which column holds the labels, and so which task the records are of."""

from collections.abc import Collection
from typing import Any

from outclass.advice import option
from outclass.formats.builder import Builder
from outclass.formats.errors import Fault, excerpt
from outclass.formats.reading import Role
from outclass.formats.records.cells import cell_items
from outclass.formats.records.columns import Column, Columns, Shape
from outclass.formats.records.names import (
    LIKELY,
    UNKNOWN,
    USUAL,
    is_bookkeeping,
    is_key,
    plain,
    rank,
)
from outclass.runtime.tasks import NER, RELATION, TEXT

_STATED, _PREDICTED, _EVIDENT = -2, -1, UNKNOWN - 0.5  # These rank beside the names.
_FEW_ROWS = 8  # Among so few, a label may well not come again.


class LabelCandidates:
    """Each column that could hold the labels gets a shape and a rank. Low ranks win."""

    def __init__(self, columns: Columns, controls: Collection[str]):
        self.columns, self.options, self.controls = columns, columns.options, controls
        chosen = columns.chosen
        stated = [chosen.pop(role) for role in ("prediction", "tag", "label") if role in chosen]
        free = (column for column in columns.free if column.name != "relations" or column.is_flat)
        self.shapes = {column: shape for column in free if (shape := self._shape(column))}
        self.ranks = {column: self._rank(column, shape) for column, shape in self.shapes.items()}
        # The flags that name gold's labels must not hide the predictions beside them.
        if stated and ("prediction" in columns.given or _PREDICTED not in self.ranks.values()):
            if stated[0] not in self.shapes:
                raise Fault(f"{excerpt(stated[0].name)} holds no labels. Name another column.")
            self.ranks = dict.fromkeys(self.ranks, UNKNOWN) | {stated[0]: _STATED}

    def choose(self, builder: Builder) -> None:
        columns = self.columns
        named = [column for column in self.ranks if self.ranks[column] < UNKNOWN]
        if self.options.multi_label and not columns.label_columns:
            columns.label_columns = self._label_columns(named)
        if columns.label_columns and _PREDICTED not in self.ranks.values():
            return
        columns.label_columns = []
        if not (candidates := self._of_one_task(named or self._unnamed(), builder)):
            return
        columns.shape = self.shapes[candidates[0]]
        if self.options.predicting:
            if columns.task.spans == 2:  # The model is asked for the relations of these spans.
                columns.chosen["label"] = candidates[0]
            return
        asked: Role = "prediction" if self.options.is_prediction else _role(columns.shape)
        columns.choose(asked, candidates, self.ranks.__getitem__)
        columns.shape = self.shapes[best := columns.chosen.pop(asked)]
        columns.chosen[_role(columns.shape)] = best
        if self.ranks[best] != _PREDICTED and asked not in columns.given and not self.controls:
            alike = (column for column in columns.free if self.shapes.get(column) == columns.shape)
            columns.refuse_rivals(asked, best, (c for c in alike if self._is_rival(c, best)))

    def _label_columns(self, named: list[Column]) -> list[Column]:
        """Find a flag for each label, or columns such as label1 and label2."""
        if _STATED in self.ranks.values():
            return []
        if (flags := self._flags()) and all(c in flags or not c.filled for c in named):
            return flags
        stems = {plain(column.name).rstrip("0123456789") for column in named}
        is_series = len(named) > 1 and len(stems) == 1 and all(c.is_flat for c in named)
        return named if is_series else []

    def _flags(self) -> list[Column]:
        """Between two flags, even a name such as `user_error` or `update` is a label's."""
        binary = [column for column in self.shapes if column.is_binary and not is_key(column.name)]
        sure = [at for at, column in enumerate(binary) if not is_bookkeeping(column.name)]
        return binary[sure[0] : sure[-1] + 1] if len(sure) > 1 else []

    def _shape(self, column: Column) -> Shape | None:
        columns = self.columns
        if self.options.multi_label and not column.filled:  # No text has any label.
            is_named = _is_prediction(column) or rank(column.name, "label") < UNKNOWN
            return "label" if is_named or column.name in columns.given.values() else None
        if column.is_nested or (column.has_lists and not column.filled):
            is_named = self._name_rank(column, "spans") < UNKNOWN
            is_meant = is_named or column.name in columns.given.values() or _has_offsets(column)
            return "spans" if column.has_lists and is_meant else None
        if columns.has_a_word_a_row or not column.has_lists:
            return "tags" if columns.has_a_word_a_row else "label"
        source, sample = columns.chosen.get("word") or columns.chosen["text"], columns.records[:200]
        lengths = ({_length(c.decoded(r.get(c.name))) for c in (source, column)} for r in sample)
        is_aligned = 2 * sum(len(pair) == 1 for pair in lengths) > len(sample)
        # Beside a running text, a short list is more likely to hold that text's labels.
        longest = 3 if source.has_lists else max(map(_length, column.values))
        has_tags = (column.has_tags and longest > 1) or (is_aligned and longest > 2)
        # A set of labels has none twice, so such lists are tags even if they do not fit the words.
        repeats = sum(len(set(cell_items(cell))) < len(cell_items(cell)) for cell in column.values)
        is_sequence = 2 * repeats > len(column.values) and not column.is_indicator
        return "tags" if has_tags or is_sequence else "label"

    def _rank(self, column: Column, shape: Shape) -> float:
        is_evident = column.has_tags if shape == "tags" else shape == "spans"
        is_evident = is_evident and not is_bookkeeping(column.name) and not self.controls
        return min(self._name_rank(column, shape), _EVIDENT if is_evident else UNKNOWN)

    def _name_rank(self, column: Column, shape: Shape) -> float:
        """A name of the shape's own role comes before one of a role like it."""
        name = column.name
        if self.controls or is_bookkeeping(name):
            return USUAL if name in self.controls and not is_bookkeeping(name) else UNKNOWN
        if _is_prediction(column):
            return _PREDICTED if self.options.is_prediction and not column.is_measured else UNKNOWN
        label, tag = rank(name, "label"), rank(name, "tag")
        if shape == "label":
            return min(label, USUAL + 0.5 if tag <= USUAL else UNKNOWN)
        return min(rank(name, "spans") if shape == "spans" else tag, label + 1.2, tag + 1.5)

    def _of_one_task(self, among: list[Column], builder: Builder) -> list[Column]:
        entities = [column for column in among if self.shapes[column] != "label"]
        labels = [column for column in among if self.shapes[column] == "label"]
        filled = [column for column in entities if column.filled]
        held = [NER] if filled else []
        if any(column.filled or not filled for column in labels) or not entities:
            held.append(TEXT)
        possible = [NER] if entities else []
        links = self.columns.by_name.get("relations")
        if "text" in self.columns.chosen and "spans" in map(self.shapes.get, filled):
            (held if links and links.is_nested else possible).append(RELATION)
        self.columns.task = task = builder.choose_task(held or [NER], possible)
        if task.spans == 2 and links:
            self.columns.chosen["relations"] = links
        return labels if task.labels_texts else filled or entities

    def _unnamed(self) -> list[Column]:
        """Take the one column that is left, whatever its name, or else a 0 or 1 for each label."""
        columns = self.columns
        if self.options.predicting:
            return []
        free = [c for c in self.shapes if c.filled and not is_key(c.name)]
        labels = [c for c in free if c.is_categorical and not is_bookkeeping(c.name)]
        if len(free) == 1 and (
            all(c in free or not c.filled or c.name == "Unnamed: 0" for c in columns.free)
        ):
            is_small = len(columns.records) < _FEW_ROWS and "Unnamed" not in free[0].name
            if free[0].recurs or is_small:
                return free
        elif columns.are_nameless and labels:
            return labels
        full = (c for c in labels if len(c.labels) > 1 and 2 * c.filled > len(columns.records))
        if (flags := self._flags()) and all(column.is_binary for column in full):
            columns.label_columns = flags
            return []
        role = "tag" if columns.has_a_word_a_row else "label"
        answers = " or ".join(columns.flag(**{role: column.name}) for column in labels[:8])
        several = option("multi_label", True)
        answers += f" or, if each column of 0 and 1 is a label, {several}" * bool(flags)
        raise Fault(
            f"no {role} column was found among {columns}. If the file is labelled, add "
            f"{answers or option('columns', f'{role}=NAME')}."
        )

    def _is_rival(self, other: Column, best: Column) -> bool:
        """Tell whether it has the same labels in other rows, or the best name proves too little."""
        answers = self.options.is_prediction
        if is_bookkeeping(other.name) or 2 * other.filled <= best.filled:
            return False
        if not answers and (_is_prediction(other) or best.name.lower().startswith("gold")):
            return False
        # A target that is no number is as often what a stance or a sentiment is about.
        is_target = best.name.lower() == "target" and not best.is_numeric
        is_weak = self.ranks[best] == LIKELY or is_target or not best.filled
        if self.columns.shape == "label" and is_weak and other.is_categorical:
            return not other.is_numeric and len(other.labels) > 1
        known = best.labels | {label.casefold() for label in self.options.keep if answers}
        is_alike = 2 * len(other.labels & known) > len(other.labels)
        is_telling = answers or not other.is_numeric or rank(other.name, "label") < UNKNOWN
        return (is_alike and is_telling) or (other.has_tags and best.has_tags)

    def could_hold_labels(self, column: Column) -> bool:
        if self.shapes.get(column) != self.columns.shape or _is_prediction(column):
            return False
        is_few = column.is_categorical and 2 * len(column.labels) <= column.filled
        return is_few or self._rank(column, self.columns.shape) < UNKNOWN


def _is_prediction(column: Column) -> bool:
    return rank(column.name, "prediction") < UNKNOWN


def _role(shape: Shape) -> Role:
    return "tag" if shape == "tags" else "label"


def _length(cell: Any) -> int:
    return len(cell if isinstance(cell, list) else str(cell).split())


def _has_offsets(column: Column) -> bool:
    match column.items[0] if column.items else None:
        case [int(), int(), str()]:
            return True
        case dict(span) if {"start", "start_offset"} & span.keys():
            return bool({"label", "labels", "type"} & span.keys())
    return False
