"""From a document's entities and the links between them to examples of relations."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import permutations
from typing import NamedTuple

from outclass.formats.base import Fault, Mark
from outclass.formats.builder import Builder
from outclass.formats.spans import sentence_breaks

UNRELATED = "no_relation"
MOST_ENTITIES = 100  # in a sentence, since its pairs grow with the square

Range = tuple[int, int]


class Link(NamedTuple):
    line: int
    label: str
    first: str  # these two name entities
    second: str


def add_pairs(
    builder: Builder, text: str, entities: Mapping[str, Mark], links: Iterable[Link], source: object
) -> None:
    """Every ordered pair of a sentence's entities, so that the links decide nothing but labels."""
    ranges = {name: (mark.start, mark.end) for name, mark in entities.items()}
    labelled: dict[tuple[Range, Range], Link] = {}
    for link in links:
        if labelled.setdefault((ranges[link.first], ranges[link.second]), link).label != link.label:
            builder.leave_out("further relations between the same two entities", link.line)
    edges = [0, *sentence_breaks(text, list(entities.values())), len(text)]
    sentences: defaultdict[int, dict[Range, str]] = defaultdict(dict)
    for name in sorted(ranges, key=ranges.__getitem__):
        sentences[bisect_right(edges, ranges[name][0])].setdefault(ranges[name], name)
    for number, names in sentences.items():
        if len(names) > MOST_ENTITIES:
            raise Fault(
                f"this entity's sentence has {len(names):,} of them, and the limit for relations "
                f"is {MOST_ENTITIES}. Split it, by putting a line end in place of a space.",
                entities[next(iter(names.values()))].line,
            )
        for first, second in permutations(names, 2):
            unlinked = Link(entities[names[first]].line, UNRELATED, names[first], names[second])
            link = labelled.pop((first, second), unlinked)
            marked = _marked(text, (edges[number - 1], edges[number]), first, second)
            builder.line = link.line
            builder.add_text(marked, link.label, name=f"{source}:{link.first}:{link.second}")
    for link in labelled.values():
        builder.leave_out("relations that are not between two spans of one sentence", link.line)


def _marked(text: str, sentence: Range, first: Range, second: Range) -> str:
    markers = zip((*first, *second), ("<e1>", "</e1>", "<e2>", "</e2>"), strict=True)
    at, parts = sentence[0], []
    for place, marker in [*sorted(markers), (sentence[1], "")]:
        parts += [text[at:place], marker]
        at = place
    return " ".join("".join(parts).split())
