"""Works out what a file's labels and tags stand for, and guesses only where there is no doubt."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from unicodedata import normalize

from outclass.advice import option
from outclass.formats.builder import Builder
from outclass.formats.errors import Fault, excerpt
from outclass.formats.label_files import names_of_numbers
from outclass.formats.multi_label import gather_labels
from outclass.formats.reading import ReadOptions, first_lines, line_of
from outclass.formats.records.cells import is_number, one_spelling
from outclass.formats.records.names import plain
from outclass.runtime.sentences import OUTSIDE, Sentence, labels_in
from outclass.runtime.tags import detect_scheme, from_tags, ill_formed, is_tag, respelt
from outclass.runtime.tasks import NER, TEXT, Task

_SCALES = ("sentiment", "polarity")  # In such a column, -1 means negative.
_NO_LABEL = re.compile(r"(?i)[-–—_?*]+|nan|#n/a|<na>|unlabell?ed|unsup")
_PERHAPS_NO_LABEL = re.compile(r"(?i)-1|-99+|-100|null|n/a|tbd|unsure")
_LIKE_A_TAG = re.compile(r"(?i)[BIESLUM][-_.:].*|0")
_UNKNOWN_TAG = "sentences with a word whose tag or type is unknown"

Values = dict[str, int]  # Each label or tag, as the file spells it, has its first line here.


def resolve_labels(builder: Builder) -> None:
    """Name the labels, or decode the tags, now that all of them are known."""
    builder.line = 0
    if builder.task and builder.task.labels_texts:
        gather_labels(builder)
    builder.sentences = list(_with_entities(builder) if builder.tags else _with_names(builder))
    _note_doubtful_labels(builder)


def renamed(sentence: Sentence, names: Mapping[str, str]) -> Sentence:
    """Rename a sentence's labels. An annotation whose new name is empty is dropped."""
    if all(names.get(a.label, a.label) == a.label for a in sentence.annotations):
        return sentence
    every = (replace(a, label=names.get(a.label, a.label)) for a in sentence.annotations)
    return replace(sentence, annotations=tuple(a for a in every if a.label))


def _with_entities(builder: Builder) -> Iterator[Sentence]:
    values: Values = {}
    for tags, lines in reversed(builder.tags):  # The first line of each tag is written last.
        values.update(zip(tags[::-1], lines[::-1], strict=True))
    values = dict(sorted(values.items(), key=lambda value: value[1]))
    names, strict = _tag_names(builder, values), builder.options.strict
    sequences = [[names[tag] for tag in tags] for tags, _ in builder.tags]
    builder.scheme = scheme = detect_scheme(filter(all, sequences), builder.options.schemes)
    what = f"entities with ill-formed {scheme} tags were {'left out' if strict else 'repaired'}"
    every = zip(builder.sentences, sequences, builder.tags, strict=True)
    for sentence, tags, (given, lines) in every:
        if not all(tags):
            builder.leave_out(_UNKNOWN_TAG, lines[at := tags.index("")], excerpt(given[at]))
            continue
        if tags.count(OUTSIDE) == len(tags):
            yield sentence
            continue
        for word in ill_formed(tags, scheme):
            builder.note(what, lines[word])
            builder.repairs += 1
        yield replace(sentence, annotations=from_tags(tags, strict, scheme))


def _with_names(builder: Builder) -> Iterator[Sentence]:
    values = first_lines(builder.sentences)
    task = builder.task or NER
    names = _label_names(builder, values, task)
    for sentence in builder.walk((line_of(s), s) for s in builder.sentences):
        marks = [a.label for a in sentence.annotations if not names[a.label]]
        # Without that entity, its words would pass for words outside entities.
        if marks and task.finds_spans:
            builder.leave_out(_UNKNOWN_TAG, example=excerpt(marks[0]))
            continue
        if marks:
            remedy = f"if it is a class, add {option('keep', marks[0])}"
            builder.note(f"the label {marks[0]} was read as no label ({remedy})")
        sentence = renamed(sentence, names)
        if not task.multi_label:
            yield sentence
        elif marks and not sentence.annotations:  # Only an empty cell means that none applies.
            builder.leave_out("texts that are marked as unlabelled")
        else:
            once = tuple(sorted(set(sentence.annotations), key=lambda label: label.label))
            yield sentence if once == sentence.annotations else replace(sentence, annotations=once)


def _label_names(builder: Builder, values: Values, task: Task) -> dict[str, str]:
    """Map each label to its name, or to "" if it means no label. On a scale, -1 is a class."""
    options, names = builder.options, _names(builder, values, task)
    others = set(names.values()) - {"-1"}
    missing = _missing(others, task, options)
    if not _is_kept("-1", options) and ("label_file" in builder.details or not others):
        missing.add("-1")
    is_scale = plain(builder.columns.get("label", "")) in _SCALES or not task.labels_texts
    is_scale = is_scale or others == {"1"} or "-2" in others
    for label, name in names.items():
        is_settled = name in missing or _is_kept(name, options) or (is_scale and name == "-1")
        if _PERHAPS_NO_LABEL.fullmatch(name) and not is_settled:
            raise Fault(
                f"is {excerpt(name)} a class, or does it mean that there is no label? Add "
                f"{option('keep', name)} or {option('leave_out', name)}.",
                values[label],
            )
    return {label: "" if (name := names.get(label, "")) in missing else name for label in values}


def _tag_names(builder: Builder, values: Values) -> dict[str, str]:
    """A tag may be a number or a bare type, or have its prefix in another place."""
    names, is_io = _names(builder, values, NER), builder.options.schemes == ("IO",)
    if names and all(map(is_number, names.values())):
        raise Fault(
            "the tags are numbers. Put labels.txt beside this file, with a line such as "
            f"'1 B-PER' for each, or name such a file with {option('label_file')}."
        )
    if not is_io and all(is_tag(respelt(name)) for name in names.values()):
        names = {tag: respelt(name) for tag, name in names.items()}
    is_bare = not any(is_tag(n) or _LIKE_A_TAG.fullmatch(n) for n in names.values() if n != OUTSIDE)
    if is_io or (is_bare and OUTSIDE in names.values()):
        names = {t: n if n == OUTSIDE or n[1:2] == "-" else f"I-{n}" for t, n in names.items()}
    for tag, name in names.items():
        if not is_tag(name):
            raise Fault(
                f"{excerpt(tag)} is not a tag. Write a prefix and a type as in B-PER, or the "
                "letter O outside entities. Remove any title line; if the tags are in another "
                f"column, add {option('columns', 'tag=NUMBER')}.",
                values[tag],
            )
    untyped = _missing({name[2:] for name in names.values()} - {""}, NER, builder.options)
    return {tag: "" if (name := names.get(tag, ""))[2:] in untyped else name for tag in values}


def _names(builder: Builder, values: Values, task: Task) -> dict[str, str]:
    """Spell the values that mark no missing label alike. Numbers get a label file's names."""
    spelt = {value: one_spelling(value) for value in values}
    missing = _missing(set(spelt.values()), task, builder.options)
    spelt = {value: name for value, name in spelt.items() if name not in missing}
    if not spelt or not all(map(is_number, spelt.values())):
        return spelt
    names = names_of_numbers(builder, {int(n): values[value] for value, n in spelt.items()})
    return {value: names.get(int(number), number) for value, number in spelt.items()}


def _is_kept(name: str, options: ReadOptions) -> bool:
    return options.is_prediction or name in map(one_spelling, options.keep)


def _missing(names: set[str], task: Task, options: ReadOptions) -> set[str]:
    """Find the names that mean "no label". A minus sign beside a plus sign is a class."""
    marks = {n for n in names if _NO_LABEL.fullmatch(n) or (task.finds_spans and n == "null")}
    if not all(any(map(str.isalnum, name)) for name in names - marks):
        marks = {mark for mark in marks if any(map(str.isalnum, mark))}
    given = set() if options.is_prediction else set(map(one_spelling, options.leave_out))
    return {mark for mark in marks if not _is_kept(mark, options)} | given


def _note_doubtful_labels(builder: Builder) -> None:
    spellings, first = defaultdict(list), dict[object, object]()
    for label in sorted(labels_in(builder.sentences)):
        spellings[normalize("NFKC", label).casefold().rstrip(".")].append(label)
    for label in (*spellings.get("unknown", ()), *spellings.get("unk", ())):
        if label not in builder.options.keep:
            remedy = f"if it means no label, add {option('leave_out', label)}"
            builder.warnings.append(f"the label {label} was read as a class ({remedy})")
    what = "labels that differ only in case, width or a full stop are kept apart"
    builder.warnings += (f"{what}: {', '.join(s)}" for s in spellings.values() if len(s) > 1)
    is_single = builder.task == TEXT and not builder.options.is_prediction
    remedy = (
        f" (to give a text all of them, add {option('multi_label', True)})" if is_single else ""
    )
    for sentence in builder.sentences if builder.task and builder.task.labels_texts else ():
        labels = sentence.annotations
        if labels and first.setdefault((sentence.words, sentence.second), labels) != labels:
            builder.note(f"texts that come again with another label{remedy}", line_of(sentence))
