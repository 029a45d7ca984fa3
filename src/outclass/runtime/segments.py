"""The smallest parts of a text that an entity can consist of.

An exported model runs this without a library that knows Unicode's scripts, and `re` does not know
them. So each character is first replaced by a stand-in for its kind, which the pattern matches.
"""

import re
import unicodedata
from functools import cache

from .words import Token

# A name may end after any character of these: they have no spaces, or join particles to names.
_UNSPACED_NAME = re.compile(
    "(HALFWIDTH )?(CJK|IDEOGRAPHIC|HIRAGANA|HENTAIGANA|KATAKANA|HANGUL"
    "|THAI|LAO|KHMER|MYANMAR|TAI LE|NEW TAI LUE|TAI THAM|YI)"
)
# Unicode does not call these marks, but they belong to the character before them.
_ATTACHED = re.compile(
    "[\u200c\u0e33\u0eb3\uff9e\uff9f"  # These are the non-joiner, and Thai, Lao and Japanese signs.
    "\u1160-\u11ff"  # These are the later letters of a decomposed Korean syllable.
    "\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"  # These are skin tones and parts of flags.
)
_STACKING = "\u17d2\u1039"  # In Khmer and Burmese, they put the next consonant under the last.
_JOINER, _AS_EMOJI, _SOFT_HYPHEN = "\u200d", "\ufe0f", "\u00ad"
_MARK, _UNSPACED, _SYMBOL, _HALF_FLAG = "\u0301", "字", "☺", "🇦"  # x and 0 are stand-ins too.

_MARKS = f"[{_MARK}{_AS_EMOJI}{_JOINER}{_STACKING}]"
_CHARACTER = f".(?:[{_STACKING}].|{_JOINER}{_SYMBOL}|{_MARKS})*+"
_LETTER = f"(?=[A-Za-z0-9](?!{_AS_EMOJI})){_CHARACTER}"
_WORD = rf"{_LETTER}(?:(?:{_SOFT_HYPHEN}|(?<=\d)[.,:](?=\d))?{_LETTER})*+"
_CLITIC = f"['’](?i:s|d|m|re|ve|ll)(?!{_MARKS}|{_LETTER})"
_SEGMENT = re.compile(f"{_WORD}|{_CLITIC}|{_HALF_FLAG}{{2}}{_MARKS}*|{_CHARACTER}")
_BETWEEN_SPACES = re.compile(r"\S+")


def segment(text: str) -> list[Token]:
    """Find the runs of letters and digits, English endings such as 's, and each other character."""
    kinds = text if text.isascii() else "".join(map(_stand_in, text))
    return [
        Token(text[match.start() : match.end()], *match.span())
        for stretch in _BETWEEN_SPACES.finditer(text)
        for match in _SEGMENT.finditer(kinds, *stretch.span())
    ]


@cache
def _stand_in(character: str) -> str:
    category = unicodedata.category(character)
    if character.isascii() or character in _STACKING + _AS_EMOJI:
        return character
    if category.startswith("M") or _ATTACHED.match(character):
        return _MARK
    if _UNSPACED_NAME.match(unicodedata.name(character, "")):
        return _UNSPACED
    if "🇦" <= character <= "🇿":
        return _HALF_FLAG
    return "x" if character.isalpha() else {"Nd": "0", "So": _SYMBOL}.get(category, character)
