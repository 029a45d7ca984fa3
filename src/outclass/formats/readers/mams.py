"""Reads the XML of MAMS and SemEval-2014: aspect terms or categories, each with a polarity."""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from outclass.advice import option
from outclass.formats.builder import Builder, Mark
from outclass.formats.errors import Fault
from outclass.formats.offsets import checked
from outclass.formats.records.cells import as_offset
from outclass.runtime.raw_text import Passage
from outclass.runtime.sentences import NESTING, PLACEHOLDER, TOO_DEEP, Annotation, AspectLayer
from outclass.runtime.words import tokenize

EXPECTED = "XML in which a <sentence> holds a <text> and <aspectTerm> or <aspectCategory> elements"
_ELEMENTS: dict[AspectLayer, str] = {"terms": "aspectTerm", "categories": "aspectCategory"}
_LINE = "#line"  # No XML can have an attribute of this name.


def read(text: str, builder: Builder) -> None:
    options, root = builder.options, _parse(text)
    present = [layer for layer, tag in _ELEMENTS.items() if root.find(f".//{tag}") is not None]
    if not present:
        raise Fault(f"the file has no aspects. Expected {EXPECTED}.")
    layer = options.aspects or present[0]
    if layer not in present:
        raise Fault(f"the file has aspect {present[0]} but no aspect {layer}.")
    if options.aspects is None and len(present) > 1:
        builder.warnings.append(
            "the file has aspect terms and categories; the terms were read "
            f"(for the others, add {option('aspects', 'categories')})"
        )

    tag, elements = _ELEMENTS[layer], list(root.iter("sentence"))
    placed = {aspect for element in elements for aspect in element.iter(tag)}
    for aspect in _walk(builder, root.iter(tag)):
        if aspect not in placed:
            raise Fault(f"move this <{tag}> into its <sentence>.")
    for element in _walk(builder, elements):
        _add_sentence(builder, element, layer)


class _Tree(TreeBuilder):
    """The tree's depth is limited, and each element has its line and no namespace."""

    def __init__(self) -> None:
        super().__init__()
        self.depth, self.reader = 0, DefusedXMLParser(target=self)

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self.depth, line = self.depth + 1, self.reader.parser.CurrentLineNumber
        if self.depth > NESTING:
            raise Fault(TOO_DEEP, line)
        return super().start(tag.rpartition("}")[2], attributes | {_LINE: str(line)})

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(tag.rpartition("}")[2])


def _parse(text: str) -> Element:
    reader = _Tree().reader
    try:
        # XML allows nothing before its declaration, so blank lines go behind it.
        reader.feed(re.sub(r"\A(\s+)(<\?xml[^>]*>)", r"\2\1", text))
        return reader.close()
    except ParseError as error:
        line, column = error.position
        raise Fault(
            f"the XML is broken at column {column + 1}: {ErrorString(error.code)}. "
            "Close every element, and in text write & as &amp; and < as &lt;.",
            line,
        ) from None
    except DefusedXmlException:
        remedy = "Write the text out and remove the DOCTYPE."
        raise Fault(f"XML entity declarations are not read. {remedy}") from None


def _walk(builder: Builder, elements: Iterable[Element]) -> Iterator[Element]:
    return builder.walk((int(element.attrib[_LINE]), element) for element in elements)


def _attribute(element: Element, name: str) -> str:
    if value := element.get(name, "").strip():
        return value
    raise Fault(f'<{element.tag}> has no {name}. Add {name}="...".')


def _add_sentence(builder: Builder, element: Element, layer: AspectLayer) -> None:
    texts = element.findall("text")
    text = "".join(texts[0].itertext()) if len(texts) == 1 else ""
    if not text.strip():
        raise Fault("a <sentence> needs one <text> with its words.")
    name, terms, categories = element.get("id", ""), [], []
    for aspect in _walk(builder, element.iter(_ELEMENTS[layer])):
        label = PLACEHOLDER if builder.options.predicting else _attribute(aspect, "polarity")
        if layer == "terms":
            terms.append(checked(text, _mark(aspect, label)))
        else:
            categories.append(Annotation(label, category=_attribute(aspect, "category")))
    if layer == "terms":
        builder.add_terms(text, terms, name)
    else:
        builder.add_aspects(layer, Passage.of(text, tokenize(text), categories, name))


def _mark(term: Element, label: str) -> Mark:
    match [as_offset(_attribute(term, name)) for name in ("from", "to")]:
        case [int(start), int(end)]:
            return Mark(start, end, label, quote=term.get("term"))
    raise Fault("'from' and 'to' must be whole numbers. Count characters from 0.")
