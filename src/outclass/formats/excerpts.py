"""A user's text in messages, quoted so that whatever is shared can leave it out."""

import re

_FROM_THE_FIRST_QUOTE = re.compile(r"""(?:: [^:'"]*|\s*)(?<!\w)['"].*""", re.DOTALL)


def excerpt(text: str, limit: int = 60) -> str:
    """The text in quotes, short and with invisible characters spelt out. Put it last."""
    return repr(text if len(text) <= limit else text[:limit] + "...")


def without_excerpts(warning: str) -> str:
    """The warning up to the clause in which it first quotes anything."""
    return _FROM_THE_FIRST_QUOTE.sub("", warning)
