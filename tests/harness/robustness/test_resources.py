import hashlib
from dataclasses import replace
from subprocess import CompletedProcess

import pytest

from outclass.harness.robustness import environment
from outclass.harness.robustness.environment import build_environment, environment_stamp
from outclass.harness.robustness.lists import PUBLISHED, find_list
from outclass.runtime.errors import InputError


def test_the_authors_list_is_downloaded_once_and_is_no_stand_in(server, tmp_path, monkeypatch):
    server.serve(body := b"Jo Lee PER\n")
    checksum = hashlib.sha256(body).hexdigest()
    monkeypatch.setitem(PUBLISHED, "oov", replace(PUBLISHED["oov"], sha256=checksum))
    for _ in range(2):
        found = find_list("oov", None, None, tmp_path)
        assert (found.table, found.sha256) == ({"PER": ["Jo Lee"]}, checksum)
    assert (found.substitute, len(server.requests)) == (None, 1)


@pytest.mark.parametrize("body", [b"", b"<html>Not found</html>"])
def test_a_stand_in_is_announced_when_the_download_fails(server, tmp_path, capsys, body):
    server.serve(body)
    assert find_list("oov", None, None, tmp_path).substitute == "oov list written for outclass"
    assert "stands in for it" in capsys.readouterr().err


def test_an_altered_copy_is_refused(tmp_path, monkeypatch):
    copy = tmp_path / "textflint-lists" / "NER_DATA" / "OOVentities"
    copy.parent.mkdir(parents=True)
    copy.write_text("Jo PER\n")
    monkeypatch.setenv("OUTCLASS_DATA", str(tmp_path))
    with pytest.raises(InputError, match="not the published file"):
        find_list("oov", None, None, tmp_path / "downloads")


def test_a_failed_build_leaves_no_stamp_and_is_redone_once(tmp_path, monkeypatch):
    (model := tmp_path / "model").mkdir()
    (model / "config.cfg").write_text("pipeline = []\n")
    commands, statuses = [], iter([0, 1, 0, 0, 0, 0])

    def install(command, check):
        commands.append(command)
        return CompletedProcess(command, next(statuses))

    monkeypatch.setenv("OUTCLASS_CACHE", str(tmp_path))
    monkeypatch.setattr(environment, "parser_folder", lambda: model)
    monkeypatch.setattr(environment.subprocess, "run", install)
    with pytest.raises(InputError, match="engine: builtin"):
        build_environment()
    assert not environment_stamp().exists()
    environment.spacy_model().mkdir(parents=True)  # as an interrupted build might leave it
    build_environment()
    build_environment()
    assert environment_stamp().exists()
    assert len(commands) == 5
    assert not any(part.startswith("torch") for command in commands for part in command)
