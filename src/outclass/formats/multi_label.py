"""Decides whether a text may have several labels, and gathers them from a cell or from rows.

Readers give each text the labels that it lists. Only the whole file shows the rest.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

from outclass.advice import option
from outclass.formats.builder import Builder
from outclass.formats.errors import Fault, excerpt
from outclass.formats.reading import first_lines, line_of
from outclass.formats.records.cells import is_number, one_spelling
from outclass.runtime.sentences import Annotation, Sentence
from outclass.runtime.tasks import MULTI_LABEL

_SEPARATORS = "\n\t|;#,"
_WEAK_SEPARATORS = "+/& "  # Names often have these, so they need both the option and proof.


def gather_labels(builder: Builder) -> None:
    """Settle the task of a file of texts, and give each text all of its labels."""
    options = builder.options
    if not builder.lists_labels and (options.multi_label or not options.is_prediction):
        _split_cells(builder)
    several = next((s for s in builder.sentences if len(s.annotations) > 1), None)
    if builder.is_multi_label(bool(several)):
        builder.task = MULTI_LABEL
        builder.sentences = builder.sentences if several else list(_joined_rows(builder))
    elif several:
        first, second = (excerpt(annotation.label) for annotation in several.annotations[:2])
        fault = f"this text has several labels, {first} and {second}, but the task takes one."
        raise Fault(f"{fault} Keep one, or add {option('multi_label', True)}.", line_of(several))
    elif "+" in builder.columns.get("label", "") and not options.task:
        remedy = f"if no label applies, add {option('multi_label', True)}"
        what = f"texts with no flag count as unlabelled ({remedy})"
        for sentence in builder.sentences:
            if not sentence.annotations:
                builder.note(what, line_of(sentence))


def _split_cells(builder: Builder) -> None:
    """Without the option, a separator counts only if the other labels prove it."""
    is_asked, kept = builder.options.multi_label, set(builder.options.keep)
    lines = first_lines(builder.sentences)
    # A comma may also be a decimal point.
    cells = {cell for cell in lines.keys() - kept if not is_number(one_spelling(cell))}
    found = [mark for mark in _SEPARATORS if any(len(_parts(cell, mark)) > 1 for cell in cells)]
    proven = [m for m in found or _WEAK_SEPARATORS if _is_proven(m, cells, lines.keys() | kept)]
    if usable := (proven or found) if is_asked else (found and proven):
        # The true separator leaves the fewest labels, where another is a part of some names.
        mark = min(usable, key=lambda m: len({part for c in cells for part in _parts(c, m)}))
        builder.details["separator"] = repr(mark)
        builder.sentences = [_split(builder, sentence, mark) for sentence in builder.sentences]
    elif not all(len(_parts(cell, "#")) == 2 for cell in lines):  # They may be like FOOD#QUALITY.
        what = "labels that may be several in one cell were each read as one class"
        for cell in sorted(cells, key=lines.__getitem__):
            if any(len(_parts(cell, mark)) > 1 for mark in found or proven):
                remedy = f"to split them, add {option('multi_label', True)}"
                builder.note(f"{what} ({remedy})", lines[cell], excerpt(cell))


def _parts(cell: str, mark: str) -> frozenset[str]:
    listing = cell[1:-1] if cell.startswith("[") and cell.endswith("]") else cell
    return frozenset(map(str.strip, listing.split(mark))) - {""}


def _is_proven(mark: str, cells: Collection[str], labels: Collection[str]) -> bool:
    """Tell whether all parts of some cell are labels of their own, or recur in another order."""
    joined = [parts for cell in cells if len(parts := _parts(cell, mark)) > 1]
    alone = (parts for label in labels if len(parts := _parts(label, mark)) == 1)
    known = {one_spelling(label) for (label,) in alone}
    is_reordered = len(set(joined)) < len(joined)
    return is_reordered or any(set(map(one_spelling, parts)) <= known for parts in joined)


def _split(builder: Builder, sentence: Sentence, mark: str) -> Sentence:
    cell = next((annotation.label for annotation in sentence.annotations), "")
    if cell in builder.options.keep:
        return sentence
    if len(labels := sorted(_parts(cell, mark))) > 1 and not builder.options.multi_label:
        remedy = f"for one that is a class, add {option('keep', 'LABEL')}"
        what = f"cells were read as several labels ({remedy})"
        builder.note(what, line_of(sentence), excerpt(cell))
    return replace(sentence, annotations=tuple(map(Annotation, labels)))


def _joined_rows(builder: Builder) -> Iterator[Sentence]:
    """Where no row has several labels, a text may have a row for each of them."""
    labels: dict[object, dict[Annotation, None]] = {}
    for sentence in builder.sentences:
        found = labels.setdefault((sentence.words, sentence.second), {})
        found |= dict.fromkeys(sentence.annotations)
    done = set()
    for sentence in builder.sentences:
        if len(own := labels[text := (sentence.words, sentence.second)]) < 2:
            yield sentence
        elif text in done:
            builder.note("rows added their label to an earlier one of that text", line_of(sentence))
        else:
            done.add(text)
            yield replace(sentence, annotations=tuple(own))
