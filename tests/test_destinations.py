"""Writing where a user says to loses nothing of theirs, and leaves nothing behind."""

import errno
import os
import resource
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from outclass import files
from outclass.destinations import Destination
from outclass.files import write_text
from outclass.runtime.errors import InputError


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.setenv("OUTCLASS_CACHE", str(tmp_path / "cache"))
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")


def file(name="out.txt", overwrite=False, **more):
    return Destination.file(Path(name), "the results", overwrite, **more)


def folder(name="out", overwrite=False):
    return Destination.folder(Path(name), "the model", overwrite, lambda path: True)


def write(destination, text):
    with destination.draft() as draft:
        if not draft.suffix:
            draft.mkdir()
            draft /= "part.txt"
        draft.write_text(text)


def contents():
    return {str(path): path.read_text() for path in Path().rglob("*") if path.is_file()}


def mode(name):
    return stat.S_IMODE(Path(name).stat().st_mode)


@pytest.mark.parametrize("overwrite", [False, True])
def test_all_of_several_writers_to_one_place_are_kept(overwrite):
    for make in (file, folder):
        first, *others = (make(overwrite=overwrite) for _ in range(3))
        write(first, "1")
        for number, late in enumerate(others, start=2):
            with pytest.raises(InputError, match=rf"Find the \w+ in .*out-{number}"):
                write(late, str(number))
    assert contents() == {
        **{"out.txt": "1", "out-2.txt": "2", "out-3.txt": "3"},
        **{"out/part.txt": "1", "out-2/part.txt": "2", "out-3/part.txt": "3"},
    }


@pytest.mark.parametrize("touched", ["out/part.txt", "out/notes.txt"])
def test_overwriting_covers_only_what_was_there_at_the_start(touched):
    write(folder(), "first")
    late = folder(overwrite=True)
    Path(touched).write_text("mine")
    with pytest.raises(InputError, match="out-2"):
        write(late, "second")
    assert contents() == {"out/part.txt": "first", touched: "mine", "out-2/part.txt": "second"}


def test_a_writer_that_wins_by_an_instant_is_kept(monkeypatch):
    late, publish = folder(), files.publish

    def overtaken(draft, path, replace):
        path.mkdir()
        (path / "part.txt").write_text("first")
        publish(draft, path, replace)

    monkeypatch.setattr(files, "publish", overtaken)
    with pytest.raises(InputError, match="out-2"):
        write(late, "second")
    assert contents() == {"out/part.txt": "first", "out-2/part.txt": "second"}


def test_a_renewable_file_is_replaced_until_it_is_edited():
    for text in ("PER", "LOC"):
        write(file(renewable=True), text)
    with pytest.raises(InputError, match="--overwrite"):
        file()
    Path("out.txt").write_text("ORG")
    with pytest.raises(InputError, match="--overwrite"):
        file(renewable=True)
    assert contents() == {"out.txt": "ORG"}


def test_what_is_replaced_keeps_its_mode_and_the_draft_is_private():
    write(file(), "first")
    write(folder(), "first")
    Path("empty").mkdir()
    modes = {"out.txt": 0o600, "out": 0o700, "out/part.txt": 0o640, "empty": 0o750}
    for name, bits in modes.items():
        Path(name).chmod(bits)
    with file(overwrite=True).open():
        assert [mode(path) for path in Path().glob(".draft-*/")] == [0o700]
    write(folder(overwrite=True), "second")
    write(folder("empty"), "second")
    assert {name: mode(name) for name in modes} == modes


@pytest.mark.skipif(os.geteuid() != 0, reason="only root gives files away")
def test_what_is_replaced_keeps_its_owner_and_group():
    write(file(), "first")
    os.chown("out.txt", 1234, 5678)
    write(file(overwrite=True), "second")
    assert (Path("out.txt").stat().st_uid, Path("out.txt").stat().st_gid) == (1234, 5678)


@pytest.mark.parametrize("name", ["out.txt", "link.txt", "new/deep/out.txt"])
def test_a_full_disk_leaves_everything_as_it_was(name):
    Path("out.txt").write_text("first")
    Path("link.txt").symlink_to("out.txt")
    destination, limits = file(name, overwrite=True), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(OSError, match=os.strerror(errno.EFBIG)) as raised:
            write(destination, "x" * 2000)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert raised.value.filename == name
    assert contents() == {"out.txt": "first", "link.txt": "first"}
    assert not Path("new").exists()


KILLED = """
import os, pathlib, signal
from outclass.destinations import Destination
pathlib.Path.replace = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
with Destination.folder(pathlib.Path("out"), "", True, bool).draft() as draft:
    draft.mkdir()
"""


def test_the_next_command_clears_a_killed_draft_but_no_live_one():
    write(folder(), "first")
    Path(".draft-notes").write_text("mine")
    with file("live.txt").open() as live:
        assert subprocess.run([sys.executable, "-c", KILLED]).returncode == -signal.SIGKILL
        assert not Path("out").exists()  # it died between moving the old one and the new
        write(file(), "next")
        live.write("live")
    kept = {"out/part.txt": "first", ".draft-notes": "mine", "out.txt": "next", "live.txt": "live"}
    assert contents() == kept
    assert len(list(Path().iterdir())) == len(kept)


def test_clearing_a_draft_follows_no_link():
    write_text(Path("mine/former/notes.txt"), "mine")
    Path(f".draft-{'0' * 16}").symlink_to("mine")
    Path(f".draft-{'1' * 16}").mkdir()
    Path(f".draft-{'1' * 16}/former").symlink_to("../mine/former")
    file()
    assert contents() == {"mine/former/notes.txt": "mine"}


def test_a_file_that_the_shell_opened_is_written_where_it_stands():
    with Path("log.txt").open("w") as log:
        print("before", file=log, flush=True)
        with file(f"/dev/fd/{log.fileno()}").open() as stream:
            stream.write("after")
    assert contents() == {"log.txt": "before\nafter"}
