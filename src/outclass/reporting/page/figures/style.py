"""One look for all figures. A head keeps its colour and marker in every report."""

from collections.abc import Collection
from contextlib import AbstractContextManager
from itertools import cycle
from typing import NamedTuple

import matplotlib.style

from outclass.files import digest


class Look(NamedTuple):
    color: str
    marker: str


# The colours are Okabe and Ito's, then Paul Tol's muted ones. Markers tell close ones apart.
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
SPARE_COLOURS = ("#117733", "#AA4499", "#44AA99", "#CC6677", "#6699CC", "#997700", "#661100")
SPARE_MARKERS = ("*", "d", "H", "8")
LINE_STYLES = ("solid", "dashed", "dotted", "dashdot", (0, (8, 2)), (0, (4, 1, 1, 1, 1, 1)))
HATCHES = ("", "////", "....", "xxxx", "----", "\\" * 4)  # Each line style has one.
GROUPS = {
    "B": Look("#D55E00", "^"),
    "I": Look("#009E73", "s"),
    "O": Look("#0072B2", "o"),
    "target": Look("#D55E00", "^"),
    "Universum": Look("#0072B2", "o"),
}
UNIVERSUM = Look("#777777", "o")
LABEL_COLOURS = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"),
    *("#56B4E9", "#332288", "#882255", "#999933"),
)
LABEL_MARKERS = ("^", "s", "D", "v", "P")  # With the colours, these make 45 different pairs.
LONGEST_LABEL = 28  # This counts characters.

SETTINGS = {
    "font.size": 9.5,
    "text.parse_math": False,  # Names come from users, and may hold a "$".
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#888888",
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "grid.color": "#E8E8E8",
    "legend.frameon": False,
    "legend.handlelength": 3.2,
    "lines.linewidth": 1.6,
    "lines.markersize": 5.5,
    "pdf.fonttype": 42,
    "savefig.dpi": 140,
    "svg.fonttype": "none",  # Text stays text.
    "svg.hashsalt": "outclass",  # A random one would change the file at each drawing.
}


def look(head: str) -> Look:
    """A plug-in's look follows from its name alone, and is never that of a built-in head."""
    marker, colour = divmod(int(digest(head), 16), len(SPARE_COLOURS))
    spare = Look(SPARE_COLOURS[colour], SPARE_MARKERS[marker % len(SPARE_MARKERS)])
    return HEADS.get(head, spare)


def label_looks(labels: Collection[str], universum: str | None) -> dict[str, Look]:
    """The Universum comes first, so that it is drawn under the targets."""
    looks = {label: UNIVERSUM for label in labels if label == universum}
    palette = map(Look, cycle(LABEL_COLOURS), cycle(LABEL_MARKERS))
    return looks | dict(zip(sorted(set(labels) - set(looks)), palette, strict=False))


def label_name(label: str, universum: str | None) -> str:
    """A long label keeps both ends, as a relation's direction is at the end."""
    name, half = " ".join(label.split()), LONGEST_LABEL // 2
    name = name if len(name) <= LONGEST_LABEL else f"{name[: half - 1]}…{name[-half:]}"
    return name + " (Universum)" * (label == universum)


def house_style() -> AbstractContextManager[None]:
    """The user's matplotlibrc is set aside, so that figures come out the same for everyone."""
    return matplotlib.style.context(["default", SETTINGS])
