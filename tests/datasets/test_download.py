import hashlib
from dataclasses import replace
from pathlib import Path

import pytest

from outclass.datasets import download
from outclass.datasets.catalogue import PinnedFile, catalogue
from outclass.runtime.errors import InputError

CONTENT = b"Mia B-PER\nruns O\n\n" * 50
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()
FILE = PinnedFile("owner/repo", "abc123", "data/train.txt", Path("tiny/train.txt"), CHECKSUM)
CORPUS = replace(catalogue()["wnut17"], name="tiny", files={"train": FILE})


@pytest.fixture(autouse=True)
def _serving_the_corpus(server):
    server.serve(CONTENT)


@pytest.fixture
def own_copy(tmp_path, monkeypatch):
    (tmp_path / "own" / "tiny").mkdir(parents=True)
    monkeypatch.setenv("OUTCLASS_DATA", str(tmp_path / "own"))
    return tmp_path / "own" / "tiny" / "train.txt"


def test_a_file_is_downloaded_once_from_its_pinned_commit(server, tmp_path):
    assert not download.is_present(CORPUS, tmp_path)
    for _ in range(2):
        assert download.fetch(CORPUS, tmp_path)["train"].read_bytes() == CONTENT
    assert server.requests == ["/owner/repo/abc123/data/train.txt"]
    assert download.is_present(CORPUS, tmp_path)


def test_a_damaged_download_is_replaced(tmp_path):
    download.fetch(CORPUS, tmp_path)["train"].write_bytes(b"edited")
    assert download.fetch(CORPUS, tmp_path)["train"].read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((200, b"other", 5), "does not have the pinned sha256"),
        ((404, b"", 0), "answered 404"),
        ((200, CONTENT[:100], len(CONTENT)), "was cut"),
    ],
)
def test_a_failed_download_says_why_and_leaves_no_file(server, tmp_path, answer, message):
    server.answer = answer
    with pytest.raises(InputError, match=f"{message}.*OUTCLASS_DATA.*tiny/train.txt"):
        download.fetch(CORPUS, tmp_path)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_an_own_copy_is_used_without_a_request(server, own_copy, tmp_path):
    own_copy.write_bytes(CONTENT)
    assert download.is_present(CORPUS, tmp_path)
    assert download.fetch(CORPUS, tmp_path) == {"train": own_copy}
    assert server.requests == []


def test_an_altered_own_copy_is_refused(own_copy, tmp_path):
    own_copy.write_bytes(CONTENT + b"\n")
    with pytest.raises(InputError, match="not the published file"):
        download.fetch(CORPUS, tmp_path)


def test_a_corpus_absent_from_the_own_copies_is_downloaded(own_copy, tmp_path):
    assert download.fetch(CORPUS, tmp_path) == {"train": tmp_path / "tiny" / "train.txt"}
    assert not own_copy.exists()
