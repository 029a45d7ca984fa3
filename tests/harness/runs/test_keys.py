"""One key means one computation."""

import json
import shutil
from pathlib import Path

import pytest

from outclass.encoders.pretrained import fetch, identify
from outclass.files import digest
from outclass.harness.runs.former_keys import FormerKeys
from outclass.harness.runs.store import Store
from outclass.methods.plugin_code import read_source
from outclass.runtime.errors import InputError


@pytest.fixture
def publish(tmp_path, monkeypatch, toy_encoder):
    """Moves the branch `main` of someone/encoder, in a cache of the hub, to a new commit."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    model = tmp_path / "hub/models--someone--encoder"

    def move(commit):
        (model / "refs").mkdir(parents=True, exist_ok=True)
        (model / "refs/main").write_text(commit)
        return shutil.copytree(toy_encoder, model / "snapshots" / commit)

    return move


def only_run(project):
    (run,) = project.plan().runs.values()
    return run


def test_a_branch_is_keyed_by_its_commit_and_stays_at_the_first(project, publish):
    project.write(top={"encoder": "someone/encoder"})
    publish("a" * 40)
    first, plan = only_run(project), project.plan()
    publish("b" * 40)
    assert only_run(project).key != first.key
    plan.write_records()
    shutil.rmtree("hub")
    assert only_run(project).key == first.key
    assert only_run(project.write(top={"encoder": f"someone/encoder@{'a' * 40}"})).key == first.key


@pytest.mark.parametrize(("commit", "is_found"), [("a", True), ("b", False)])
def test_a_run_stored_under_a_branch_is_found_if_it_had_the_same_commit(
    project, publish, commit, is_found
):
    publish("a" * 40)
    run = only_run(project.write(top={"encoder": "someone/encoder"}))
    former = run.spec.model_copy(update={"encoder": "someone/encoder@main"})
    assert FormerKeys({}).of(run) == digest(former.content) != run.key
    (folder := Path(f"results/runs/old-{digest(former.content)}")).mkdir(parents=True)
    (folder / "spec.json").write_text(former.model_dump_json())
    made = {"encoder": f"someone/encoder@{commit * 40}"}
    (folder / "provenance.json").write_text(json.dumps(made))
    assert (Store().folder(run) == folder) == is_found


def test_a_cache_that_lacks_a_file_which_is_never_read_serves_offline(publish, monkeypatch):
    snapshot = publish("a" * 40)

    def incomplete(*_, **__):
        raise OSError("data_config.json is missing")

    monkeypatch.setattr("huggingface_hub.snapshot_download", incomplete)
    assert fetch(identify("someone/encoder")) == snapshot


def test_a_cache_that_lacks_the_encoders_pooling_is_not_taken_for_whole(publish):
    (publish("a" * 40) / "modules.json").write_text('[{"path": "1_Pooling", "type": "Pooling"}]')
    with pytest.raises(InputError, match="its pooling is missing"):
        fetch(identify("someone/encoder"))


def test_only_what_is_loaded_from_an_encoders_folder_counts(tmp_path, toy_encoder):
    folder = shutil.copytree(toy_encoder, tmp_path / "copy")
    before = identify(str(folder)).identity
    for stray in ("notes.txt", "trainer_state.json", "model-backup.safetensors", "my.model"):
        (folder / stray).write_text("{}")
    config = folder / "config.json"
    config.write_bytes(config.read_bytes().replace(b"\n", b"\r\n"))
    assert identify(str(folder)).identity == before
    with (folder / "model.safetensors").open("r+b") as weights:
        weights.seek(-4, 2)
        weights.write(b"1234")
    assert identify(str(folder)).identity != before


def test_a_plug_in_is_keyed_by_its_statements_and_those_of_its_modules(tmp_path):
    (tmp_path / "parts").mkdir()
    files = {
        "plugin.py": "import math\nfrom parts.rates import RATE\n",
        "parts/rates.py": "from . import base\nRATE = 2 * base.UNIT\n",
        "parts/base.py": "UNIT = 1\n",
        "unused.py": "A = 1\n",
    }

    def code(**changed):
        for name, text in (files | changed).items():
            (tmp_path / name).write_bytes(text.encode())
        return read_source(tmp_path / "plugin.py").code

    commented = {
        name: f'"""Why."""\n# Note\n\n{text}'.replace("\n", "\r\n") for name, text in files.items()
    }
    assert code() == code(**commented) == code(**{"unused.py": "A = 2\n"})
    assert code() != code(**{"parts/base.py": "UNIT = 2\n"})
