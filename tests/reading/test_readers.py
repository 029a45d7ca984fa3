import pytest

from outclass.formats import ReadOptions, read_file
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import Annotation, Span

TEA = """<?xml version="1.0" encoding="utf-8"?>
<sentences>
  <sentence>
    <text>good tea , cold tea</text>
    <aspectTerms><aspectTerm term="tea" from="16" to="19" polarity="negative"/></aspectTerms>
    <aspectCategories><aspectCategory category="drinks" polarity="neutral"/></aspectCategories>
  </sentence>
</sentences>
"""
SMOKE = '7\t"The <e1>smoke</e1> left an old <e2>stove</e2>."\n'


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "file").write_bytes(text.encode())
        return read_file(tmp_path / "file", ReadOptions(**options))

    return read


def entity(label, start, end):
    return Annotation(label, (Span(start, end),))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("#Oslo B-PER\nrocks O", [("#Oslo", "rocks")]),
        ("# B-PER\n1 O", [("#", "1")]),
        ("-DOCSTART- O\n\nMia B-PER", [("Mia",)]),
        ("-DOCSTART- -X- -X- O\nMia B-PER", [("Mia",)]),
        ("\ufeffMia B-PER\n\n\ufeffruns O\n\ufeff O", [("Mia",), ("runs", "\ufeff")]),
        ("Mia\tB-PER\r\n", [("Mia",)]),
        ("Mia\tB-PER\n\t\n \n\nruns\tO\n", [("Mia",), ("runs",)]),
        ("Mia Berg\tB-PER\n\u00a0\tO\n\ufe0f\tO\n", [("Mia Berg", "\u00a0", "\ufe0f")]),
        ("Mia  NNP  B-NP  B-PER \nruns VBZ B-VP O\n", [("Mia", "runs")]),
    ],
)
def test_columns_keep_every_word_and_only_words(read, text, words):
    reading = read(text)
    assert (reading.task.name, reading.format, reading.warnings) == ("ner", "columns", ())
    assert [sentence.words for sentence in reading.sentences] == words
    assert reading.sentences[0].annotations == (entity("PER", 0, 1),)


def test_comments_and_an_index_column_are_skipped_with_a_warning(read):
    reading = read("# id = 4\n1\tMia\tB-PER\n2\truns\tO\n")
    assert reading.sentences[0].words == ("Mia", "runs")
    assert len(reading.warnings) == 2


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("Mia B-PER\nAda B-Per\n", "are kept apart: PER, Per"),
        ("Mia B-PER\nAda B-PER.\n", "a full stop are kept apart: PER, PER."),
        ("Mia NNP\tB-PER\nruns VBZ\tO\n", "every word holds a space"),
        ("and O\n" * 1001, "1,001 words"),
    ],
    ids=["case", "full stop", "separators", "length"],
)
def test_a_likely_slip_gets_a_warning(read, text, warning):
    (found,) = read(text).warnings
    assert warning in found


def test_repairs_are_counted_and_located(read):
    reading = read("Mia B-PER\nin O\nOslo I-LOC\n\nAda B-PER\n")
    assert reading.sentences[0].annotations == (entity("PER", 0, 1), entity("LOC", 2, 3))
    assert (reading.scheme, reading.repairs) == ("IOB2", 1)
    assert "line 3" in reading.warnings[0]


def test_relation_arguments_are_whole_words_in_the_order_of_their_markers(read):
    text = (
        '3\t"Sea<e2>water</e2> fills the <e1>old tank</e1>."\r\nContent(e2, e1)\r\nComment: x\r\n'
    )
    first, second = read(text + SMOKE + "Other").sentences
    assert (first.id, first.words) == ("3", ("Sea", "water", "fills", "the", "old", "tank", "."))
    assert first.annotations == (Annotation("Content(e2,e1)", (Span(4, 6), Span(1, 2))),)
    assert second.annotations == (Annotation("Other", (Span(1, 2), Span(5, 6))),)


def test_an_aspect_term_is_found_by_its_offsets(read):
    reading = read(TEA)
    assert reading.sentences[0].annotations == (entity("negative", 4, 5),)
    assert "the terms were read" in reading.warnings[0]


def test_aspect_categories_are_read_on_request(read):
    reading = read(TEA, aspects="categories")
    assert reading.sentences[0].annotations == (Annotation("neutral", category="drinks"),)
    assert reading.warnings == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Just some prose.", "file: the format is not recognised"),
        ("-DOCSTART- O\n", "no sentences"),
        ("Mia B-PER\nruns\n", "file:2: 'runs' lacks"),
        ("Mia B-PER\n\nOslo LOC\n", "file:3: 'LOC' is not a tag"),
        ("in O\nNew York B-LOC\nnow O\n", "file:2: .* 3 columns"),
        (SMOKE + "Comment:\n", "file:1: sentence 7 has no label"),
        (SMOKE + SMOKE.replace("7", "8") + "Other", "file:1: sentence 7 has no label"),
        (SMOKE + "Other\n" + SMOKE + "Other", "file:3: id 7 is also at line 1"),
        (SMOKE + "Other\nCause(e1,e2)", "file:3: expected an id"),
        (SMOKE.replace("</e2>", "") + "Other", "file:1: .*once each"),
        (SMOKE.replace("smoke", " ") + "Other", "file:1: put a word between <e1>"),
        (TEA.replace('"16"', '"15"').replace('"19"', '"18"'), "file:5: .* ' te', not 'tea'"),
        (TEA.replace('"19"', '"20"'), "file:5: .*not within"),
        (TEA.replace('"19"', '"x"'), "file:5: .*whole numbers"),
        (TEA.replace(' polarity="negative"', ""), "file:5: <aspectTerm> has no polarity"),
        ("\n" + TEA.replace(" , ", " & "), "file:5: the XML is broken"),
        (TEA.replace("good tea , cold tea", ""), "file:3: .*needs one <text>"),
        (TEA.replace("<sentences>", '<!DOCTYPE s [<!ENTITY a "b">]><sentences>'), "entity"),
        ("<sentences><sentence><text>tea</text></sentence></sentences>", "no aspects"),
    ],
)
def test_a_faulty_file_is_refused_at_its_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
