"""Limits on input, far above real use, so that a wrong file is refused before it fills memory."""

from outclass.data.records import Sentence

FILE_BYTES = 500_000_000
SENTENCE_WORDS = 10_000
NESTING = 100  # levels of JSON or XML

TOO_DEEP = f"this is nested more than {NESTING} levels deep. Remove what is not text or labels."


def too_long(sentence: Sentence) -> str | None:
    """What to tell the user if the sentence has too many words."""
    words = len(sentence.words) + len(sentence.second)
    if words <= SENTENCE_WORDS:
        return None
    return (
        f"this sentence has {words:,} words, and the limit is {SENTENCE_WORDS:,}. Split it; "
        "in a file with a word a line, put a blank line after each sentence."
    )
