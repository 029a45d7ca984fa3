"""Writes a figure's files, whatever script its labels are in and whatever fonts are installed."""

import io
import re
import warnings
from base64 import b64encode
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.text import Text
from matplotlib.ticker import FixedFormatter

from outclass.reporting.page.figures.layout import Plot

_FULL_WIDTH = "—"  # It takes as much room as a Chinese or Japanese character.
_MEDIA_TYPES = {"png": "image/png", "svg": "image/svg+xml"}
# Without dates and versions, the same tables give the same bytes.
_STAMPS = {"png": ["Software"], "svg": ["Date", "Creator"]}
_STAMPS["pdf"] = ["CreationDate", "Creator", "Producer"]


class SavedPlot(NamedTuple):
    plot: Plot
    file: Path  # This is the PNG or, if there is one, the SVG.
    numbered: list[str]  # These words are [1], [2], ... in the PNG and the PDF.
    embedded: list[str]  # The page holds each version as such an address, the widest first.


def save(plot: Plot, stem: Path) -> SavedPlot:
    """The PDF is always the printed figure, and the other files have any that is for screens."""
    files, lacking = _render(plot.figure, ["png", "pdf"])
    versions = [_render(plot.for_screens, ["png"])[0], files] if plot.for_screens else [files]
    for kind, content in (files | versions[0]).items():
        stem.with_suffix(f".{kind}").write_bytes(content)
    shown = [next(iter(version.items())) for version in versions]
    embedded = [f"data:{_MEDIA_TYPES[k]};base64,{b64encode(image).decode()}" for k, image in shown]
    return SavedPlot(plot, stem.with_suffix(f".{shown[0][0]}"), lacking, embedded)


def _render(figure: Figure, kinds: list[str]) -> tuple[dict[str, bytes], list[str]]:
    """Give the files' content by kind, and the words that the font lacks.

    If there are any such words, an SVG comes first. It keeps them as text, for a browser to draw.
    """
    lacks, files = _lacking_words(), {}
    texts = {text: text.get_text() for text in figure.findobj(Text)}
    ticks = {
        axis: names
        for panel in figure.axes
        for axis in (panel.xaxis, panel.yaxis)
        if lacks.search("\n".join(names := [tick.get_text() for tick in axis.get_ticklabels()]))
    }

    def reletter(change: Callable[[re.Match[str]], str]) -> None:
        for text, original in texts.items():
            text.set_text(lacks.sub(change, original))
        for axis, names in ticks.items():  # A tick's text is made anew at every drawing.
            axis.set_major_formatter(FixedFormatter([lacks.sub(change, name) for name in names]))

    every = [*(name for names in ticks.values() for name in names), *texts.values()]
    if lacking := list(dict.fromkeys(lacks.findall("\n".join(every)))):
        reletter(lambda words: _FULL_WIDTH * len(words[0]))
    if engine := figure.get_layout_engine():  # Laying out is slow, so all kinds share one layout.
        engine.execute(figure)
        figure.set_layout_engine(None)
    if lacking:
        # XML has no way to hold a control character.
        reletter(lambda words: re.sub("[\x00-\x1f\ufffe\uffff]", " ", words[0]))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
            files["svg"] = _content(figure, "svg")
        reletter(lambda words: f"[{lacking.index(words[0]) + 1}]")
    return files | {kind: _content(figure, kind) for kind in kinds}, lacking


def _content(figure: Figure, kind: str) -> bytes:
    figure.savefig(content := io.BytesIO(), format=kind, metadata=dict.fromkeys(_STAMPS[kind]))
    return content.getvalue()


@cache
def _lacking_words() -> re.Pattern[str]:
    known = re.escape("".join(map(chr, get_font(findfont("DejaVu Sans")).get_charmap())))
    return re.compile(rf"[^\n{known}]+(?: [^\n{known}]+)*")
