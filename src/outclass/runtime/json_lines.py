"""Results as JSON that people can read, in any script."""

import io
import json
import re
import sys
from typing import Any, TextIO

# Some readers end a line at the first three. The rest are not letters, and UTF-8 cannot hold them.
_ESCAPED = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def as_json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def standard_output() -> TextIO:
    """JSON is UTF-8, whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    return sys.stdout
