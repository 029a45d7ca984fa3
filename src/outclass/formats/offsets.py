"""Maps the offsets that a tool wrote to the characters that it meant."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import regex

from outclass.formats.builder import Builder, Mark
from outclass.formats.errors import Fault, excerpt


class Counting(NamedTuple):
    """This is one way in which tools count their offsets.

    `widths` has patterns that do not count as their length. `shift` is added to a start and an end.
    """

    cause: str
    widths: tuple[tuple[str, int], ...] = ()
    shift: tuple[int, int] = (0, 0)


_EMOJI = ("[\U00010000-\U0010ffff]", 2)
_CR = (r"\r(?=\n)", 0)
_JOINED_EMOJI = (r"(?=[\p{Extended_Pictographic}\p{Regional_Indicator}]|.\ufe0f)\X", 1)
_BYTES = (("[\x80-\u07ff]", 2), ("[\u0800-\uffff]", 3), (_EMOJI[0], 4))

_CHARACTERS = Counting("count characters")
_UTF16 = Counting("count an emoji as two characters (UTF-16)", (_EMOJI,))
# Annotation tools count in these ways, so one that fits no worse than another is worth a warning.
_USUAL = (
    _CHARACTERS,
    _UTF16,
    Counting("count a CRLF line end as one character", (_CR,)),
    Counting("count an emoji as two characters and a CRLF line end as one", (_EMOJI, _CR)),
    Counting("count an emoji of several parts as one (grapheme clusters)", (_JOINED_EMOJI, _CR)),
)
_COUNTINGS = (
    *_USUAL,
    Counting("count a line end as two characters (CRLF)", ((r"(?<!\r)\n", 2),)),
    Counting("count a letter with its marks as one (grapheme clusters)", ((r"\X", 1),)),
    Counting("count UTF-8 bytes", _BYTES),
    Counting("include their end", shift=(0, 1)),
    Counting("count from 1", shift=(-1, -1)),
    Counting("count from 1 and include their end", shift=(-1, 0)),
)
_SPACE, _CUT, _IMPOSSIBLE = 1, 2, 5  # Each fault adds so much to a span's misfit.
_CLEARLY = 3  # Another counting must fit so many times better.
_LEAST_FOR_UNUSUAL = 3 * _CUT  # With less, a name cut from its ending would pass for one.

_WITHIN_EMOJI = regex.compile(
    r"\u200d\p{Extended_Pictographic}|\p{Extended_Pictographic}[\u200d\ufe0f\p{Emoji_Modifier}]"
)

Marked = tuple[str, list[Mark]]


def recounted(builder: Builder, texts: Sequence[Marked]) -> list[list[Mark]]:
    """Move each text's marks to characters, by the counting that fits the whole file best.

    A mark with a quote is left to `checked`, since the quote proves its counting.
    """
    usual = _UTF16 if builder.format == "doccano" else _CHARACTERS
    chosen, tied = _choose([marked for marked in texts if _is_unquoted(marked[1])], usual)
    found = []
    for text, marks in texts:
        if _is_unquoted(marks):
            moved = _all_moved(text, marks, chosen)
            # Spans that were imported into a tool keep their offsets.
            is_possible = all(_covered(text, mark) for mark in moved)
            if moved == marks or not is_possible or _misfit(text, moved) > _misfit(text, marks):
                moved = marks
            elif chosen != usual:
                what = f"spans were moved, as their offsets {chosen.cause}"
                _note(builder, what, text, moved, marks)
            rival = _all_moved(text, marks, tied or chosen)
            if tied and _misfit(text, rival) <= _misfit(text, moved):
                what = f"spans may be misplaced, as they fit equally well if offsets {tied.cause}"
                _note(builder, what, text, moved, rival)
            marks = moved
        found.append(marks)
    return found


def checked(text: str, mark: Mark) -> Mark:
    """Check that a mark fits the text, and trim the white space at its ends."""
    if mark.quote is not None and _covered(text, mark) != mark.quote:
        others = (_moved(text, mark, counting) for counting in _COUNTINGS)
        mark = next((other for other in others if _covered(text, other) == mark.quote), mark)
    start, end, found = mark.start, mark.end, _covered(text, mark)
    if not found:
        fault = f"{start} to {end} is not within the text's {len(text)} characters"
    elif not found.strip():
        fault = f"there is no word from {start} to {end}"
    elif mark.quote is not None and _letters(found) != _letters(mark.quote.replace("\\n", "")):
        fault = f"the text from {start} to {end} is {excerpt(found)}, not {excerpt(mark.quote)}"
    else:
        start += len(found) - len(found.lstrip())
        return mark._replace(start=start, end=start + len(found.strip()))
    remedy = "Count characters from 0; the end is one past the span's last."
    raise Fault(f"{fault}. {remedy}", mark.line)


def _choose(texts: Sequence[Marked], usual: Counting) -> tuple[Counting, Counting | None]:
    """Choose the best counting, and another that gives other spans but is not clearly worse."""
    has_faults = any(_misfit(text, _all_moved(text, marks, usual)) for text, marks in texts)
    chosen = usual
    for rival in _COUNTINGS if has_faults else ():
        before, after = _compare(texts, chosen, rival) or (0, 0)
        if before > _CLEARLY * after and (rival in _USUAL or before >= _LEAST_FOR_UNUSUAL):
            chosen = rival
    for rival in _USUAL:
        if (misfits := _compare(texts, chosen, rival)) and misfits[1] <= misfits[0]:
            return chosen, rival
    return chosen, None


def _compare(texts: Sequence[Marked], chosen: Counting, rival: Counting) -> tuple[int, int] | None:
    """Measure the misfit of each on the spans where they disagree, if there are any."""
    misfits = []
    for text, marks in texts if chosen != rival else ():
        pairs = _differences(text, _all_moved(text, marks, chosen), _all_moved(text, marks, rival))
        misfits += [(_misfit(text, [first]), _misfit(text, [second])) for first, second in pairs]
    return (sum(a for a, _ in misfits), sum(b for _, b in misfits)) if misfits else None


def _differences(text: str, marks: list[Mark], others: list[Mark]) -> list[tuple[Mark, Mark]]:
    pairs = zip(marks, others, strict=True) if marks != others else ()
    return [(a, b) for a, b in pairs if _covered(text, a) != _covered(text, b)]


def _note(builder: Builder, what: str, text: str, taken: list[Mark], others: list[Mark]) -> None:
    for mark, other in _differences(text, taken, others):
        read, unread = _covered(text, mark).strip(), text[other.start : other.end].strip()
        if read != unread:
            builder.note(what, mark.line, f"read {excerpt(read)}, not {excerpt(unread)}")


def _misfit(text: str, marks: Sequence[Mark]) -> int:
    total = 0
    for mark in marks:
        if (found := _covered(text, mark)).strip():
            total += _SPACE * (found[0].isspace() + found[-1].isspace())
            total += _CUT * (_cuts_a_word(text, mark.start) + _cuts_a_word(text, mark.end))
        else:
            total += _IMPOSSIBLE
    return total


def _cuts_a_word(text: str, at: int) -> bool:
    """Only scripts with capitals tell. Thai has no spaces, and Korean names take particles."""
    pair = text[max(at - 1, 0) : at + 1]
    is_cased = len(pair) == 2 and all(c.islower() or c.isupper() or c.isdigit() for c in pair)
    return is_cased or _WITHIN_EMOJI.fullmatch(pair) is not None


def _is_unquoted(marks: Sequence[Mark]) -> bool:
    return bool(marks) and all(mark.quote is None for mark in marks)


def _covered(text: str, mark: Mark) -> str:
    return text[mark.start : mark.end] if 0 <= mark.start < mark.end <= len(text) else ""


def _all_moved(text: str, marks: list[Mark], counting: Counting) -> list[Mark]:
    is_plain = text.isascii() and "\n" not in text
    if not any(counting.shift) and (is_plain or _offsets(text, counting) is None):
        return marks
    return [_moved(text, mark, counting) for mark in marks]


def _moved(text: str, mark: Mark, counting: Counting) -> Mark:
    """An offset that falls on no character's edge becomes -1."""
    start, end = mark.start + counting.shift[0], mark.end + counting.shift[1]
    if offsets := _offsets(text, counting):
        start, end = (
            at if (at := bisect_left(offsets, edge)) < len(offsets) and offsets[at] == edge else -1
            for edge in (start, end)
        )
    return mark._replace(start=start, end=end)


@lru_cache(maxsize=len(_COUNTINGS))
def _offsets(text: str, counting: Counting) -> Sequence[int] | None:
    """List the offset of each character and of the end, or give None if they are Python's."""
    unusual = {
        at: width if at == found.end() - 1 else 0
        for pattern, width in counting.widths
        for found in regex.finditer(pattern, text)
        for at in range(*found.span())
        if width != len(found[0])
    }
    if not unusual:
        return None
    return array("q", accumulate((unusual.get(at, 1) for at in range(len(text))), initial=0))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
