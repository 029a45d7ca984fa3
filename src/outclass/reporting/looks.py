"""Gives the methods in a figure colours, markers and line styles of their own."""

import math
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import product
from typing import NamedTuple

LINE_STYLES = ("solid", "dashed", "dotted", "dashdot", (0, (8, 2)), (0, (4, 1, 1, 1, 1, 1)))


class Look(NamedTuple):
    color: str
    marker: str
    style: int = 0  # This is a place among the line styles, or among the hatches of bars.


# The colours are Okabe and Ito's, then Paul Tol's muted ones.
HEADS = {
    "softmax": Look("#333333", "o"),
    "crf": Look("#E69F00", "s"),
    "ova-bce": Look("#56B4E9", "v"),
    "ova-auc": Look("#0072B2", "^"),
    "ova-auc-maml": Look("#332288", "<"),
    "comauc": Look("#009E73", ">"),
    "coolu": Look("#D55E00", "D"),
    "oecc": Look("#CC79A7", "P"),
    "adb": Look("#882255", "X"),
    "npair-softmax": Look("#999933", "p"),
    "expected-f1": Look("#888888", "h"),
}
_PALETTE = [look.color for look in HEADS.values()]
_PALETTE += ["#117733", "#AA4499", "#44AA99", "#CC6677", "#6699CC", "#997700", "#661100"]
_RESERVE = ["#" + "".join(levels) for levels in product(("00", "60", "C0"), repeat=3)][:-1]
_MARKERS = "sDvPX^<>dph*8"


def distinct_looks(usual: Mapping[str, Look | None], chosen: Mapping[str, str]) -> dict[str, Look]:
    """Each name gets its `chosen` colour, or keeps what is `usual` unless an earlier one has it."""
    colours = {name: chosen[name].upper() for name in usual if name in chosen}
    markers: dict[str, str] = {}
    for name, look in usual.items():
        if look and look.color not in colours.values():
            colours.setdefault(name, look.color)
        if look and look.marker not in markers.values():
            markers[name] = look.marker
    for name in usual:
        colours[name] = colours.get(name) or _most_unlike(colours.values())
    styles = {name: place % len(LINE_STYLES) for place, name in enumerate(usual)}
    for name in (name for name in usual if name not in markers):
        # Once all markers are in use, one comes again only with another line style.
        uses = Counter(markers.values())
        alike = {marker for other, marker in markers.items() if styles[other] == styles[name]}
        markers[name] = min(_MARKERS, key=lambda marker: (marker in alike, uses[marker]))
    return {name: Look(colours[name], markers[name], styles[name]) for name in usual}


def _most_unlike(taken: Collection[str]) -> str:
    def distance(colour: str) -> float:
        others = (bytes.fromhex(other[1:]) for other in taken)
        return min((math.dist(bytes.fromhex(colour[1:]), other) for other in others), default=0)

    return max([colour for colour in _PALETTE if colour not in taken] or _RESERVE, key=distance)
