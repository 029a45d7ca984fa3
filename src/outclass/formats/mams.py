"""MAMS and SemEval-2014 XML: aspect terms or aspect categories, each with a polarity."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from outclass.data.excerpts import excerpt
from outclass.data.records import NESTING, PLACEHOLDER, TOO_DEEP, Annotation, AspectLayer, Sentence
from outclass.data.words import tokenize
from outclass.errors import InputError
from outclass.formats.base import Format, Source
from outclass.formats.builder import Builder

_ELEMENTS: dict[AspectLayer, str] = {"terms": "aspectTerm", "categories": "aspectCategory"}
_SENTENCE = re.compile(r"<(\w+:)?sentences?[\s>/]")
_SENTENCE_WITH_ID = re.compile(r"<sentence\s+id\s*=")


@dataclass(frozen=True)
class _Document:
    """Parsed XML that can say at which line an element is at fault."""

    path: Path
    root: Element
    lines: dict[Element, int]

    def error(self, message: str, element: Element) -> InputError:
        return InputError(message, self.path, self.lines[element])

    def attribute(self, element: Element, name: str) -> str:
        if value := element.get(name, "").strip():
            return value
        raise self.error(f'<{element.tag}> has no {name}. Add {name}="...".', element)


def recognises(text: str) -> bool:
    text = text.lstrip()
    return text.startswith("<?xml") or (text.startswith("<") and bool(_SENTENCE.search(text)))


def read(text: str, builder: Builder) -> None:
    path, options = builder.path, builder.options
    document = _parse(text, path)
    present = [
        layer for layer, tag in _ELEMENTS.items() if document.root.find(f".//{tag}") is not None
    ]
    if not present:
        raise InputError(f"the file has no aspects. Expected {FORMAT.description}.", path)
    layer = options.aspects or present[0]
    if layer not in present:
        raise InputError(f"the file has aspect {present[0]} but no aspect {layer}.", path)
    if options.aspects is None and len(present) > 1:
        builder.warnings.append(
            "the file has aspect terms and categories; the terms were read "
            "(for the others, add --aspects categories)"
        )

    elements = list(document.root.iter("sentence"))
    placed = {aspect for element in elements for aspect in element.iter(_ELEMENTS[layer])}
    for aspect in document.root.iter(_ELEMENTS[layer]):
        if aspect not in placed:
            raise document.error(f"move this <{aspect.tag}> into its <sentence>.", aspect)
    builder.format = (SEMEVAL_2014 if SEMEVAL_2014.recognises(text) else FORMAT).name
    builder.aspects = layer
    for element in elements:
        _add_sentence(builder, document, element, layer)


class _ShallowBuilder(TreeBuilder):
    depth = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self.depth += 1
        if self.depth > NESTING:
            raise RecursionError
        return super().start(tag, attributes)

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(tag)


def _parse(text: str, path: Path) -> _Document:
    body = text.lstrip()  # XML allows nothing before its declaration
    skipped = text.count("\n", 0, len(text) - len(body))
    lines: dict[Element, int] = {}

    def make_element(tag: str, attributes: dict[str, str]) -> Element:
        element = Element(tag.rpartition("}")[2], attributes)  # without its namespace
        lines[element] = skipped + parser.parser.CurrentLineNumber
        return element

    parser = DefusedXMLParser(target=_ShallowBuilder(element_factory=make_element))
    try:
        parser.feed(body)
        return _Document(path, parser.close(), lines)
    except ParseError as error:
        line, column = error.position
        raise InputError(
            f"the XML is broken at column {column + 1}: {ErrorString(error.code)}. "
            "Close every element, and in text write & as &amp; and < as &lt;.",
            path,
            skipped + line,
        ) from None
    except RecursionError:
        raise InputError(TOO_DEEP, path, max(lines.values())) from None
    except DefusedXmlException:
        raise InputError(
            "XML entity declarations are not read. Write the text out and remove the DOCTYPE.", path
        ) from None


def _add_sentence(
    builder: Builder, document: _Document, element: Element, layer: AspectLayer
) -> None:
    texts = element.findall("text")
    text = "".join(texts[0].itertext()) if len(texts) == 1 else ""
    if not text.strip():
        raise document.error("a <sentence> needs one <text> with its words.", element)
    name, line = element.get("id", ""), document.lines[element]
    aspects = [
        (each, PLACEHOLDER if builder.options.predicting else document.attribute(each, "polarity"))
        for each in element.iter(_ELEMENTS[layer])
    ]
    if layer == "terms":
        terms = [(*_offsets(document, aspect, text), label) for aspect, label in aspects]
        builder.add_terms(text, terms, line, name)
    else:
        tokens = tokenize(text)
        about = (Annotation(label, (), document.attribute(a, "category")) for a, label in aspects)
        sentence = Sentence(name, tuple(token.text for token in tokens), tuple(about))
        builder.add("aspect", sentence, line, Source.of(text, tokens))


def _offsets(document: _Document, aspect: Element, text: str) -> tuple[int, int]:
    remedy = "Count characters from 0; 'to' is one past the term's last."
    try:
        start, end = (int(document.attribute(aspect, name)) for name in ("from", "to"))
    except ValueError:
        raise document.error(f"'from' and 'to' must be whole numbers. {remedy}", aspect) from None
    if not 0 <= start < end <= len(text):
        raise document.error(
            f"{start} to {end} is not within the text's {len(text)} characters. {remedy}", aspect
        )
    found = text[start:end]
    term = aspect.get("term", found)
    if term.split() != found.split():
        raise document.error(
            f"the text from {start} to {end} is {excerpt(found)}, not {excerpt(term)}. {remedy}",
            aspect,
        )
    return start, end


FORMAT = Format(
    "mams",
    "XML whose <sentence> elements hold a <text> and <aspectTerm> or <aspectCategory> elements",
    recognises,
    read,
)
SEMEVAL_2014 = replace(
    FORMAT,
    name="semeval2014",
    recognises=lambda text: recognises(text) and bool(_SENTENCE_WITH_ID.search(text)),
)
