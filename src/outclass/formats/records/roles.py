"""Decides which column holds what. Each is read or named, and rivals get a question."""

from collections.abc import Collection, Iterator
from itertools import islice, pairwise

from outclass.advice import option
from outclass.formats.builder import Builder
from outclass.formats.errors import Fault, excerpt
from outclass.formats.readers.conll import tag_column, word_column
from outclass.formats.records.cells import Record
from outclass.formats.records.columns import Column, Columns
from outclass.formats.records.label_column import LabelCandidates
from outclass.formats.records.names import UNKNOWN, USUAL, id_among, is_bookkeeping, is_key, rank
from outclass.runtime.tasks import ASPECT, TEXT

_MOST_WARNINGS = 10


def assign_roles(builder: Builder, records: list[Record], controls: Collection[str]) -> Columns:
    """Choose the columns, and tell the builder which are read and which are not.

    `controls` are the keys that an annotation tool says were filled in by its users.
    """
    columns, options = Columns(records, builder.options), builder.options
    chosen = columns.chosen
    if options.is_prediction and (ids := _only_ids(columns)):
        chosen |= {"text": ids, "id": ids}
        builder.has_only_ids = True
    if "text" not in chosen:
        _choose_words(columns)
    if columns.has_a_word_a_row:
        columns.choose("sentence", columns.named("sentence"))
    else:
        _choose_text(columns, controls)
    candidates = LabelCandidates(columns, controls)
    candidates.choose(builder)
    if {"word", "text"} <= chosen.keys():  # Beside a text, words count only if each has a tag.
        del chosen["text" if columns.shape == "tags" else "word"]
    if "text" in chosen and (columns.shape == "label" or options.predicting):
        _choose_aspect(columns)
        _choose_second(columns)
    aspect = chosen.get("aspect") if "text" in chosen and not options.aspects else None
    is_term = bool(aspect and rank(aspect.name, "aspect") and columns.is_in_text(aspect))
    columns.has_terms = options.aspects == "terms" or is_term
    builder.columns = {role: column.name for role, column in chosen.items() if role != "id"}
    if columns.label_columns:
        builder.columns["label"] = "+".join(column.name for column in columns.label_columns)
    if (key := columns.by_name.get(id_among(columns.names) or "")) in columns.free and key:
        chosen.setdefault("id", key)
    builder.unread = [column.name for column in columns.free if column.filled]
    if not options.is_prediction:
        builder.warnings += islice(_unread(columns, candidates), _MOST_WARNINGS)
    return columns


def _only_ids(columns: Columns) -> Column | None:
    """Find the ids that stand in for the texts, in predictions that have none."""
    if {"text", "word"} & columns.chosen.keys():
        return None
    every = list(columns.by_name.values())
    if len(every) == 2 and all(map(str.isdecimal, columns.names)):
        first = every[0]
        are_ids = all(" " not in name and any(map(str.isdigit, name)) for name in first.labels)
        return first if are_ids and first.filled and not first.recurs else None
    for column in every:
        is_answer = _has_other_role(column) or rank(column.name, "prediction") < UNKNOWN
        is_named = rank(column.name, "text") < UNKNOWN or rank(column.name, "word") < UNKNOWN
        if not is_answer and not column.is_binary and (is_named or not column.is_numeric):
            return None
    return columns.chosen.get("id") or columns.by_name.get(id_among(columns.names) or "")


def _choose_words(columns: Columns) -> None:
    """Beside a text, a column such as `words` may be a count. Tags show that it is not."""
    every, names = list(columns.by_name.values()), columns.names
    are_words = all(column.is_flat and not column.is_prose for column in every)
    if are_words and columns.are_nameless and not columns.given:
        rows = [[str(record.get(name, "")) for name in names] for record in columns.records[:2000]]
        if len(names) > 1 and (tag := tag_column(rows)) is not None:
            columns.chosen |= {"word": every[word := word_column(rows, tag)], "tag": every[tag]}
            # Numbers before the word name sentences if they repeat, and otherwise count words.
            repeats = sum(row[0] == after[0] for row, after in pairwise(rows))
            if word > 0 and tag != 0 and len(rows) > 1 and 2 * repeats >= len(rows) - 1:
                columns.chosen["sentence"] = every[0]
    has_tags = "tag" in columns.given or any(c.is_flat and c.has_tags for c in every)
    has_text = any(rank(name, "text") < min(rank(name, "sentence"), UNKNOWN) for name in names)
    columns.choose(
        "word", (c for c in columns.named("word") if c.has_lists or has_tags or not has_text)
    )
    if "word" in columns.chosen and columns.chosen["word"].is_prose and not has_tags:
        columns.chosen["text"] = columns.chosen.pop("word")  # Spaces part its words.


def _choose_text(columns: Columns, controls: Collection[str]) -> None:
    """The name decides if that column is full of text, and otherwise the content does."""
    chosen = columns.chosen
    free = [c for c in columns.free if not c.is_nested and c.name not in controls]
    others = [c for c in free if c.is_flat and c.filled and not _has_other_role(c)]
    prose = [c for c in others if c.is_prose and rank(c.name, "second") > USUAL]
    prose = [c for c in prose if not c.is_categorical] or prose

    def is_full(column: Column) -> bool:
        if rank(column.name, "text") == 0 and column.filled:
            return True
        is_text = column.is_prose or column.has_lists or not (prose or column.is_numeric)
        return is_text and (2 * column.filled > len(columns.records) or prose in ([], [column]))

    named = [column for column in free if rank(column.name, "text") < UNKNOWN]
    named = [c for c in named if rank(c.name, "text") <= USUAL or not c.is_binary]
    sure = list(filter(is_full, named))
    if "word" in chosen:
        columns.choose("text", (c for c in sure if c.is_flat and rank(c.name, "text") <= USUAL))
    elif len(prose) == 2 and not columns.given and columns.are_nameless:
        chosen |= {"text": prose[0], "second": prose[1]}
    else:
        worded = [c for c in others if not c.is_numeric] or [c for c in others if not c.is_binary]
        columns.choose("text", sure or prose or named or worded)
    if "text" in chosen and chosen["text"].has_lists:
        chosen["word"] = chosen.pop("text")
    if not {"text", "word"} & chosen.keys():
        raise Fault(f"no text was found among {columns}. Add {option('columns', 'text=NAME')}.")


def _choose_aspect(columns: Columns) -> None:
    options, chosen = columns.options, columns.chosen
    task = options.predicting or options.task
    is_asked = task is not None and task.reads_like(ASPECT)
    if is_asked and "second" in chosen:
        chosen["aspect"] = chosen.pop("second")
    aspects = [column for column in columns.named("aspect") if column.is_flat and column.filled]
    if options.aspects == "terms":
        aspects = [column for column in aspects if rank(column.name, "aspect")]
    elif is_asked:
        aspects = aspects or [c for c in columns.free if c.name.lower() == "category"]
    if is_asked or task is None:
        columns.choose("aspect", (c for c in aspects if c.name != "span" or columns.is_in_text(c)))


def _choose_second(columns: Columns) -> None:
    """If the label of a text changes with another column, that may be a part of the example."""
    options, chosen = columns.options, columns.chosen
    is_of_texts = (options.predicting or TEXT).labels_texts
    if "aspect" in chosen or options.pairs is False or not is_of_texts:
        return
    prose = [column for column in columns.free if column.is_prose and not _has_other_role(column)]
    columns.choose("second", columns.named("second") or (prose if options.pairs else []))
    if "second" in chosen or "text" in columns.given or "label" not in chosen:
        return

    def distinct(*some: Column) -> int:
        return len({tuple(str(r.get(column.name)) for column in some) for r in columns.records})

    text, label = chosen["text"], chosen["label"]
    parts = dict.fromkeys(prose, "second")
    parts |= dict.fromkeys(filter(columns.is_in_text, columns.free), "aspect")
    varies = parts and distinct(text, label) > 1.1 * distinct(text)
    for column, role in parts.items() if varies else ():
        if distinct(text, column) == distinct(text, column, label):
            raise Fault(
                f"the label of a text changes with {excerpt(column.name)}. If that is a part of "
                f"the example, add {columns.flag(**{role: column.name})}, and otherwise "
                f"{columns.flag(text=text.name)}."
            )


def _has_other_role(column: Column) -> bool:
    is_named = any(rank(column.name, role) <= USUAL for role in ("label", "tag"))
    return is_named or is_bookkeeping(column.name)


def _unread(columns: Columns, candidates: LabelCandidates) -> Iterator[str]:
    """Warn of each column that could have had a role which the user did not give."""
    chosen, labelled = columns.chosen, not columns.options.predicting
    has_room = labelled and columns.shape == "label" and not {"second", "aspect"} & chosen.keys()
    flags = [column.name for column in columns.label_columns if column.is_binary]
    for column in columns.free if flags and "label" not in columns.options.columns else ():
        if column.is_binary and not is_key(column.name):
            flag = columns.flag(label=[*flags, column.name])
            yield f"the column {column.name[:30]} was not read (if it is a label too, add {flag})"
    for column in columns.free:
        if not column.filled or is_bookkeeping(column.name):
            continue
        if has_room and "text" in chosen and columns.is_in_text(column):
            role, settled_by = "aspect", {"text"}
        elif column.is_prose and not column.is_categorical and not _has_other_role(column):
            role, settled_by = "second" if has_room else "text", {"text"}
        elif labelled and candidates.could_hold_labels(column):
            role, settled_by = "tag" if "tag" in chosen else "label", {"tag", "label"}
        else:
            continue
        if not settled_by & columns.given.keys():
            flag = columns.flag(**{role: column.name})
            if role == "label" and column.is_binary and chosen.get("label", column).is_binary:
                flag += f"; if each column of 0 and 1 is a label, add {option('multi_label', True)}"
            yield f"the column {column.name[:30]} was not read (for it, add {flag})"
