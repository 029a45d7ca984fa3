"""Sets one look for all figures. Methods get theirs from `reporting.looks`."""

from collections.abc import Collection
from contextlib import AbstractContextManager
from itertools import cycle

import matplotlib.style

from outclass.reporting.looks import Look
from outclass.reporting.text import remarked

FONT, SMALL = 8, 7  # These are points, at the printed size.
LINE = 0.135  # A line of text is so many inches high.
CHARACTERS_PER_INCH = 16
HATCHES = ("", "////", "....", "xxxx", "----", "\\" * 4)  # Each line style has one.
# These markers are too small to tell apart by shape, so they differ in lightness too.
GROUPS = {
    "B": Look("#E69F00", "^"),
    "I": Look("#000000", "s"),
    "O": Look("#0072B2", "o"),
    "target": Look("#E69F00", "^"),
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
    "font.size": FONT,
    "xtick.labelsize": SMALL,
    "ytick.labelsize": SMALL,
    "text.parse_math": False,  # Names come from users, and may hold a "$".
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#888888",
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": FONT,
    "axes.titlepad": 4,
    "axes.labelpad": 2.5,
    "axes.titlelocation": "left",
    "grid.color": "#E8E8E8",
    "legend.frameon": False,
    "legend.handlelength": 2.8,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1,
    "legend.labelspacing": 0.25,
    "legend.borderaxespad": 0,
    "lines.linewidth": 1.2,
    "lines.markersize": 4.5,
    "pdf.fonttype": 42,
    "savefig.dpi": 220,
    "svg.fonttype": "none",  # Text stays text.
    "svg.hashsalt": "outclass",  # A random one would change the file at each drawing.
}


def label_looks(labels: Collection[str], universum: str | None) -> dict[str, Look]:
    """The Universum comes first, so that it is drawn under the targets."""
    looks = {label: UNIVERSUM for label in labels if label == universum}
    palette = (Look(*pair) for pair in zip(cycle(LABEL_COLOURS), cycle(LABEL_MARKERS)))
    return looks | dict(zip(sorted(set(labels) - set(looks)), palette, strict=False))


def label_name(label: str, universum: str | None) -> str:
    """A long label keeps both ends, as a relation's direction is at the end."""
    name, half = " ".join(label.split()), LONGEST_LABEL // 2
    name = name if len(name) <= LONGEST_LABEL else f"{name[: half - 1]}…{name[-half:]}"
    return remarked(name, "Universum") if label == universum else name


def house_style() -> AbstractContextManager[None]:
    """The user's matplotlibrc is set aside, so that figures come out the same for everyone."""
    return matplotlib.style.context(["default", SETTINGS])
