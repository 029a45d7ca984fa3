import gzip
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outclass.formats import ReadOptions, read_file
from outclass.formats.text import TextFile, numbered_lines, read_text
from outclass.formats.unlabelled import read_passages
from outclass.runtime.errors import InputError
from outclass.runtime.tasks import NER
from outclass.runtime.words import tokenize

TEXT = "Zoë’s café B-ORG\ncosts O\n5€ O\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_usual_way_of_saving_gives_the_same_text(tmp_path, encoding, line_end):
    (tmp_path / "file").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert read_text(tmp_path / "file") == TEXT


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Zoë", "utf-8"),
        ("a 🎉", "utf-8"),
        ("a +AOk- b \x1b[31m", "utf-8"),
        ('<meta charset="koi8-r"> é', "utf-8"),
        ("Мия B-PER\nушла O\n", "utf-16-le"),
        ("Mia B-PER\n", "utf-16-be"),
        ("café", "latin-1"),
        ("Zoë B-PER\n", "latin-1"),
        ("Tromsø B-LOC\nis O\ncold O\n", "latin-1"),
        ("text,label\nè più bello così,x\n", "latin-1"),
        pytest.param("Mia B-PER\nleft O\n\n" * 30_000 + "Muñoz’s B-PER\n", "cp1252", id="late"),
        ("text,label\nГде моя посылка,parcel\nВерните мне деньги,refund\n", "cp1251"),
        ("text,label\nGdzie jest przesyłka,parcel\nProszę o zwrot pieniędzy,refund\n", "cp1250"),
        ("text,label\n荷物はどこですか,parcel\n返金してください,refund\n", "shift_jis"),
        ("text,label\n我的包裹在哪里,parcel\n请给我退款,refund\n", "gbk"),
    ],
)
def test_the_encoding_is_detected(tmp_path, text, encoding):
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "file") == text


def test_a_detected_encoding_is_named_with_what_it_gave(tmp_path):
    (file := tmp_path / "a.txt").write_bytes("Mia B-PER\nZoë B-PER\n".encode("cp1252"))
    read_passages(file, ReadOptions(predicting=NER), note=(notes := []).append)
    for (warning,) in (read_file(file).warnings, notes):
        assert (
            "detected as cp1252 (if that garbles the text, set encoding): line 2 has 'Zoë B-PER'"
            in warning
        )
    assert read_file(file, ReadOptions(encoding="cp1252")).warnings == ()
    assert (
        read_passages(file, ReadOptions(predicting=NER, encoding="cp1251"))[1].text == "Zoл B-PER"
    )


def test_a_line_that_is_not_in_the_given_encoding_is_named(tmp_path):
    (tmp_path / "file").write_bytes("Zoë O\nÅse O\n".encode() + "café O".encode("cp1252"))
    with pytest.raises(InputError, match=r"file:3: .*another encoding"):
        read_text(tmp_path / "file", "utf-8")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01\x00", "not a text file"),
        (bytes(range(256)), "not a text file"),
        ("Mia O\nOslo".encode("utf-16")[:-1], "file:2: .*damaged"),
    ],
)
def test_unreadable_content_is_refused(tmp_path, content, message):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_text(tmp_path / "file")


@pytest.mark.parametrize("time_stamp", range(1_800_000_000, 1_800_000_005))
def test_a_packed_file_too_short_to_tell_from_text_is_known_by_its_start(tmp_path, time_stamp):
    (path := tmp_path / "file").write_bytes(gzip.compress(b"Mia B-PER", mtime=time_stamp))
    with pytest.raises(InputError, match="gunzip"):
        read_text(path)
    with pytest.raises(InputError, match="gunzip"):
        list(TextFile(path).blocks())


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_text(tmp_path / "absent")
    with pytest.raises(InputError, match="folder"):
        read_text(tmp_path)


def test_words_keep_inner_marks_and_lose_outer_ones():
    tokens = tokenize("“Well-made,” isn't it? Cafe\u0301 हिन्दी: $1,200.50.")
    assert "|".join(token.text for token in tokens) == (
        "“|Well-made|,|”|isn't|it|?|Cafe\u0301|हिन्दी|:|$|1,200.50|."
    )


def test_scripts_without_spaces_have_a_word_a_character():
    assert [token.text for token in tokenize("東京でOslo。")] == ["東", "京", "で", "Oslo", "。"]


@given(st.text(), st.data())
def test_tokens_cover_the_text_and_respect_breaks(text, data):
    breaks = data.draw(st.lists(st.integers(0, len(text))))
    tokens = tokenize(text, breaks)
    assert "".join(token.text for token in tokens) == "".join(text.split())
    assert all(text[token.start : token.end] == token.text for token in tokens)
    assert not any(token.start < at < token.end for token in tokens for at in breaks)


@given(st.text("ab\n"))
def test_lines_keep_their_numbers_wherever_the_text_is_cut(text):
    with mock.patch("outclass.formats.text._SPLIT_AT_ONCE", 3):
        assert list(numbered_lines(text)) == list(enumerate(text.split("\n"), start=1))
