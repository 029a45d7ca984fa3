import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities
from seqeval.scheme import IOB2, IOBES, Tokens

from outclass.runtime.sentences import Annotation, Sentence, Span
from outclass.runtime.tags import UNTYPED, detect_scheme, from_tags, ill_formed, to_tags


def tag_lists(prefixes):
    tags = ["O"] + [f"{prefix}-{kind}" for prefix in prefixes for kind in ("PER", "work-of-art")]
    return st.lists(st.sampled_from(tags), min_size=1, max_size=30)


def triples(entities):
    return [(each.label, each.spans[0].start, each.spans[0].end) for each in entities]


@given(tag_lists("BIES"))
def test_lenient_decoding_equals_seqeval(tags):
    expected = [(kind, first, last + 1) for kind, first, last in get_entities(tags)]
    assert triples(from_tags(tags)) == expected


@pytest.mark.parametrize(
    ("scheme", "oracle", "prefixes"), [("IOB2", IOB2, "BI"), ("BIOES", IOBES, "BIES")]
)
@given(data=st.data())
def test_strict_decoding_equals_seqeval(scheme, oracle, prefixes, data):
    tags = data.draw(tag_lists(prefixes))
    expected = [(each.tag, each.start, each.end) for each in Tokens(tags, oracle).entities]
    assert triples(from_tags(tags, strict=True, scheme=scheme)) == expected
    assert len(ill_formed(tags, scheme)) == len(get_entities(tags)) - len(expected)


@given(tag_lists("BIES"))
def test_written_tags_are_well_formed_and_read_back(tags):
    sentence = Sentence("1", ("word",) * len(tags), from_tags(tags))
    assert from_tags(to_tags(sentence), strict=True) == sentence.annotations


@pytest.mark.parametrize(
    ("scheme", "tags"),
    [
        ("IOB2", "B-PER I-PER B-PER O B-LOC"),
        ("IOB1", "I-PER I-PER B-PER O I-LOC"),
        ("BIOES", "B-PER E-PER S-PER O S-LOC"),
    ],
)
def test_each_scheme_is_detected_and_gives_the_same_entities(scheme, tags):
    assert detect_scheme([tags.split()]) == scheme
    entities = from_tags(tags.split(), strict=True, scheme=scheme)
    assert triples(entities) == [("PER", 0, 2), ("PER", 2, 3), ("LOC", 4, 5)]


def test_bare_tags_get_one_type():
    assert triples(from_tags(["B", "I", "B", "O"])) == [(UNTYPED, 0, 2), (UNTYPED, 2, 3)]


def test_overlapping_entities_cannot_be_tagged():
    entities = (Annotation("ORG", (Span(0, 2),)), Annotation("LOC", (Span(1, 2),)))
    with pytest.raises(ValueError, match="overlap"):
        to_tags(Sentence("1", ("Radio", "Oslo"), entities))
