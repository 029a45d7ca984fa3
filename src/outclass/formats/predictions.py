"""Reads a gold file, and a file of predictions for it, in any format."""

import re
from dataclasses import replace
from pathlib import Path

from outclass.formats import read_file
from outclass.formats.alignment import aligned, by_id, by_text
from outclass.formats.detection import FORMATS, packed_format, recognises
from outclass.formats.errors import Fault, located
from outclass.formats.labels import renamed
from outclass.formats.readers import parallel
from outclass.formats.readers.predict_output import read_output
from outclass.formats.readers.semeval import read_answers
from outclass.formats.reading import Reading, ReadOptions
from outclass.formats.records.names import is_key
from outclass.formats.text import read_text
from outclass.runtime.labels import undirected
from outclass.runtime.sentences import NO_UNIVERSUM, Sentence, labels_in
from outclass.runtime.tags import Scheme

_KEY_LINE = re.compile(r"\s*\d+[ \t]+\S+[ \t]*$", re.MULTILINE)
_MOST_NAMED = 20


def read_gold(path: Path, options: ReadOptions) -> Reading:
    """Read a labelled file, or an answer key of `id<TAB>label` lines as SemEval's scorer takes."""
    text = "" if options.format or options.columns else _plain_text(path, options)
    options = replace(options, reads_ids=True)
    return read_answers(text, path) if _KEY_LINE.match(text) else read_file(path, options)


def read_predictions(path: Path, gold: Reading, strict: bool = False) -> Reading:
    """Read one predicted sentence for each gold one, in its words.

    If gold was read `by_character`, an entity may cut one of those words in two.
    """
    with located(path):
        is_relation = gold.task.spans == 2
        if results := read_output(path, gold):
            has_no_texts = is_relation and not any(
                a.spans for s in gold.sentences for a in s.annotations
            )
            predicted = by_id(results, gold) if has_no_texts else by_text(results, gold)
        elif is_relation and (text := _answer_lines(path, gold)):
            predicted = by_id(read_answers(text, path), gold)
        elif _answers_ids(predicted := _read_like(gold, path, strict), gold):
            predicted = by_id(predicted, gold)
        return _in_labels_of(gold, aligned(predicted, gold))


def unanswered_as(universum: str, sentence: Sentence) -> Sentence:
    """To give no answer is to reject."""
    return renamed(sentence, {NO_UNIVERSUM: universum})


def _plain_text(path: Path, options: ReadOptions) -> str:
    """Give the text of a file that shows none of the formats, and otherwise nothing."""
    if packed_format(path, options) or parallel.is_named_as_texts(path):
        return ""
    text = read_text(path, options.encoding)
    return "" if any(recognises(format, text) for format in FORMATS) else text


def _answer_lines(path: Path, gold: Reading) -> str:
    """Give the text of a file in SemEval's format for answers, which has no header."""
    text = _plain_text(path, replace(gold.options, format=None))
    return "" if is_key(re.split(r"[\s,;]", text.lstrip(), maxsplit=1)[0]) else text


def _answers_ids(predicted: Reading, gold: Reading) -> bool:
    """Tell whether the predictions go by id. An id that gold has as a text is a text."""
    if not predicted.has_only_ids or not (gold.task.labels_texts or gold.task.spans == 2):
        return False
    return not {s.words for s in predicted.sentences} <= {s.words for s in gold.sentences}


def _read_like(gold: Reading, path: Path, strict: bool) -> Reading:
    # Any stray I- tag is well formed in IOB1, so that scheme is considered only if gold has it.
    schemes: tuple[Scheme, ...] = (gold.scheme or "IOB2", "IOB2", "BIOES", "BILOU", "BMES")
    options = replace(gold.alike, strict=strict, is_prediction=True, schemes=schemes)
    return read_file(path, replace(options, reads_ids=True))


def _in_labels_of(gold: Reading, predicted: Reading) -> Reading:
    gold_labels = labels_in(gold.sentences)
    # JSON writes true, pandas True and Excel TRUE.
    truths = {label.lower(): label for label in gold_labels if label.lower() in ("true", "false")}
    if truths and len(truths) == len(gold_labels):
        names = {name: truths.get(name.lower(), name) for name in labels_in(predicted.sentences)}
        sentences = tuple(renamed(sentence, names) for sentence in predicted.sentences)
        predicted = replace(predicted, sentences=sentences)
    if unknown := sorted(labels_in(predicted.sentences) - gold_labels - {NO_UNIVERSUM}):
        if any(undirected(label) in gold_labels for label in unknown):
            raise Fault(
                "the predicted relations have directions, but the gold file's have none. "
                "Use gold labels with directions; SemEval's are in TEST_FILE_FULL.TXT."
            )
        if len(unknown) > _MOST_NAMED:
            unknown[_MOST_NAMED:] = [f"and {len(unknown) - _MOST_NAMED:,} more"]
        warning = f"labels that the gold file lacks count as wrong: {', '.join(unknown)}"
        predicted = replace(predicted, warnings=(*predicted.warnings, warning))
    return predicted
