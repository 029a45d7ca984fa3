"""Marks up text for Markdown and for LaTeX. Names from users stay plain text in both."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from outclass.reporting.views import Styled, View

_SIGNS = "·±↑↓≤≥≈≠∼∞ℓ∑√∇∈ϵς"
_SIGN_NAMES = (
    "cdot pm uparrow downarrow leq geq approx neq sim infty ell sum surd nabla in epsilon varsigma"
)
LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # At the start of a row, these would be read as arguments of the line break before it.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
        "–": "--",
    }
    | {sign: rf"$\{name}$" for sign, name in zip(_SIGNS, _SIGN_NAMES.split(), strict=True)}
    | {sign: rf"\textsubscript{{{digit}}}" for digit, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")}
    | {sign: rf"\textsuperscript{{{digit}}}" for digit, sign in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
    | {"′": "$'$"}
    | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
    # pdfLaTeX knows Greek letters, which are common in the names of methods, only as symbols.
    | {
        letter: rf"$\{name.capitalize() if letter.isupper() else name}$"
        for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
        for name in [unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")]
    }
)


class Markup(NamedTuple):
    escape: Callable[[str], str]
    strong: str
    underlined: str
    subscript: str
    code: str

    def text(self, text: str) -> str:
        return self.escape(" ".join(text.split()))

    def styled(self, entry: Styled) -> str:
        text = self.text(entry.text)
        if entry.code:
            text = self.code % text
        if entry.strong:
            text = self.strong % text
        if entry.underlined:
            text = self.underlined % text
        if entry.subscript:
            text += self.subscript % self.text(entry.subscript)
        text += self.text(entry.mark)
        return f"{text} ({self.text(entry.warning)})" if entry.warning else text


MARKDOWN = Markup(
    lambda text: re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", text),
    strong="**%s**",
    underlined="<ins>%s</ins>",  # GitHub drops <u>.
    subscript="<sub>%s</sub>",
    code="<code>%s</code>",
)
LATEX = Markup(
    # The empty group keeps pairs such as -- and '' from becoming one sign.
    lambda text: re.sub(r"([-',])(?=\1)", "\\1\0", text).translate(LATEX_ESCAPES | {0: "{}"}),
    strong=r"\textbf{%s}",
    underlined=r"\underline{%s}",
    subscript=r"\textsubscript{%s}",
    code=r"\texttt{%s}",
)


def markdown_paragraph(text: str) -> str:
    """Escape text that starts a line, where it could also be taken for a list or a rule."""
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", MARKDOWN.text(text))


def alignment(view: View) -> str:
    """Under groups, marks and fractions trail the numbers, which therefore line up on the left."""
    return ("l" * view.text_columns).ljust(len(view.header), "l" if view.groups else "r")
