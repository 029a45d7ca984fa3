"""Writes a figure's files, whatever script its labels are in and whatever fonts are installed."""

import io
import re
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.text import Text
from matplotlib.ticker import FixedFormatter

Change = Callable[[str], str]
_FULL_WIDTH = "—"  # takes as much room as a Chinese or Japanese character


def save(figure: Figure, stem: Path) -> list[str]:
    """Write a PNG and a PDF. Gives the words that the font lacks, which are [1], [2], ... there.

    If there are any, an SVG is written too. It keeps them as text, for a browser to draw.
    """
    reletter, lacking = _laid_out(figure)
    if lacking:
        stem.with_suffix(".svg").write_bytes(_svg(figure, reletter))
        reletter(lambda words: f"[{lacking.index(words) + 1}]")
    stem.with_suffix(".png").write_bytes(_png(figure))
    unstamped = dict.fromkeys(["CreationDate", "Creator", "Producer"])
    figure.savefig(stem.with_suffix(".pdf"), metadata=unstamped)
    return lacking


def image(figure: Figure) -> tuple[str, bytes]:
    """The suffix and the content of the file that the page would show."""
    reletter, lacking = _laid_out(figure)
    return (".svg", _svg(figure, reletter)) if lacking else (".png", _png(figure))


def _laid_out(figure: Figure) -> tuple[Callable[[Change], None], list[str]]:
    """Laying out is the slow part, so it is done once for all formats."""
    lacks = _lacking_words()
    texts = {text: text.get_text() for text in figure.findobj(Text)}
    ticks = {
        axis: names
        for panel in figure.axes
        for axis in (panel.xaxis, panel.yaxis)
        if lacks.search("\n".join(names := [one.get_text() for one in axis.get_ticklabels()]))
    }

    def reletter(change: Change) -> None:
        def changed(text: str) -> str:
            return lacks.sub(lambda found: change(found[0]), text)

        for text, original in texts.items():
            text.set_text(changed(original))
        for axis, names in ticks.items():  # a tick's text is made anew at every drawing
            axis.set_major_formatter(FixedFormatter(list(map(changed, names))))

    every = [*(name for names in ticks.values() for name in names), *texts.values()]
    lacking = list(dict.fromkeys(lacks.findall("\n".join(every))))
    if lacking:
        reletter(lambda words: _FULL_WIDTH * len(words))
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)
    return reletter, lacking


@cache
def _lacking_words() -> re.Pattern[str]:
    known = re.escape("".join(map(chr, get_font(findfont("DejaVu Sans")).get_charmap())))
    return re.compile(rf"[^\n{known}]+(?: [^\n{known}]+)*")


# Without dates and versions, the same tables give the same bytes.
def _png(figure: Figure) -> bytes:
    figure.savefig(content := io.BytesIO(), format="png", metadata={"Software": None})
    return content.getvalue()


def _svg(figure: Figure, reletter: Callable[[Change], None]) -> bytes:
    # XML has no way to hold a control character.
    reletter(lambda words: re.sub("[\x00-\x1f\ufffe\uffff]", " ", words))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        unstamped = dict.fromkeys(["Date", "Creator"])
        figure.savefig(content := io.BytesIO(), format="svg", metadata=unstamped)
    return content.getvalue()
