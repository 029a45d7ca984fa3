"""Parses YAML within limits, with errors that name the line."""

import re
from pathlib import Path
from typing import Any

import yaml

from outclass.runtime.errors import InputError

MOST_VALUES = 100_000
MOST_DEPTH = 20
MOST_CHARACTERS = 10_000_000
_USUAL_ADVICE = " Indent with spaces, and quote text that has ':', '#' or brackets."
# These come along when a file is copied from a web page, and YAML takes them for content.
_PASTED = {
    r"(^ *|:)[^\S\x00-\x7f]": "has a no-break space or the like. Type a plain space in its place.",
    r"^```": "is a Markdown code fence. Remove it, and the one that closes it.",
}


class _Loader(yaml.SafeLoader):
    """Leaves scalars as text for the schema to type: `no` can be a label, and `2e-5` a number."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in found if tag.endswith((":null", ":merge"))]
        for first, found in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def parse_yaml(text: str, path: Path) -> tuple[yaml.Node | None, Any]:
    """Parse a file into its nodes, which know their lines, and its values."""
    if len(text) > MOST_CHARACTERS:
        limit = f"the limit for YAML is {MOST_CHARACTERS:,}"
        raise InputError(f"the file has {len(text):,} characters, and {limit}. Use a part.", path)
    try:
        loader = _Loader(text)
        if (root := loader.get_single_node()) is None:
            return None, None
        _check(root, path)
        return root, loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        advice = pasting_advice(text) or _USUAL_ADVICE
        raise InputError(f"not valid YAML: {error.problem}.{advice}", path, line) from None
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise InputError(f"not valid YAML: {str(error).splitlines()[0]}.", path) from None


def pasting_advice(text: str) -> str:
    """Give a sentence to add to an error, if a trace of pasting in the file may explain it."""
    for number, line in enumerate(text.splitlines(), start=1):
        for pattern, advice in _PASTED.items():
            if re.search(pattern, line):
                return f" Line {number} {advice}"
    return ""


def _check(root: yaml.Node, path: Path) -> None:
    """Refuse repeated keys, of which YAML keeps only the last, and runaway aliases."""
    waiting, seen, characters = [(root, 0)], 0, 0
    while waiting:
        node, depth = waiting.pop()
        seen += 1
        characters += len(node.value) if isinstance(node, yaml.ScalarNode) else 0
        if seen > MOST_VALUES or depth > MOST_DEPTH or characters > MOST_CHARACTERS:
            raise InputError(
                f"the file expands beyond the limit of {MOST_VALUES:,} values, nested "
                f"{MOST_DEPTH} deep, with {MOST_CHARACTERS:,} characters. Use fewer aliases.",
                path,
            )
        if isinstance(node, yaml.SequenceNode):
            waiting += [(item, depth + 1) for item in node.value]
        elif isinstance(node, yaml.MappingNode):
            names = set()
            for key, value in node.value:
                waiting += [(key, depth + 1), (value, depth + 1)]
                if not isinstance(key, yaml.ScalarNode):
                    message = "a list or a mapping is used as a key. Use a plain name, or quote it."
                    raise InputError(message, path, key.start_mark.line + 1)
                if key.value in names:
                    message = f"the key '{key.value}' appears twice. Keep one."
                    raise InputError(message, path, key.start_mark.line + 1)
                names.add(key.value)
