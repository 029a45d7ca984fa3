"""`fit`, `predict` and `init` lose nothing of the user's, and say so before they work."""

import json
import os
import shutil
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
import yaml
from projects import ROOT

import outclass
from outclass.cli.fit import fit
from outclass.cli.init import init
from outclass.cli.predict import predict
from outclass.cli.progress import Lines
from outclass.datasets.catalogue import PACKAGE_DATA
from outclass.harness.experiment.grid import read_plan
from outclass.runtime.cores import choose_threads
from outclass.runtime.errors import InputError

NOTES = PACKAGE_DATA / "sample/ner/dev.conll"
(MODEL,) = (ROOT / "tests/formats/format-1").glob("results/runs/*/model")


@pytest.fixture
def never_trains(monkeypatch):
    monkeypatch.setattr("outclass.training.loop.stages_of", None)


@pytest.fixture
def texts(project):
    (path := project.folder / "new.txt").write_text("Mia left Oslo\nIt rained\n")
    return path


def lines_of(text):
    return [json.loads(line)["text"] for line in text.splitlines()]


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        (".", "a folder of its own"),
        ("..", "a folder of its own"),
        ("experiment.yaml", "not a folder"),
        ("experiment.yaml/model", "cannot write in"),
        ("loop", "not a folder"),
        ("annotated", "not just the model"),
    ],
)
def test_fit_refuses_a_bad_destination_before_training(project, never_trains, out, cause):
    Path("loop").symlink_to("loop")
    shutil.copytree(MODEL, "annotated")
    Path("annotated/encoder/notes.txt").write_text("mine")
    with pytest.raises(InputError, match=cause):
        fit(project.write().file, Path(out), overwrite=True)


def test_fit_refuses_a_full_disk_before_training(project, never_trains, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
    with pytest.raises(InputError, match="Make room"):
        fit(project.write().file, Path("model"))


def test_fit_saves_through_a_link(project):
    Path("current").symlink_to("models/v1")
    for _ in range(2):
        fit(project.write().file, Path("current"), overwrite=True, cores=1)
    assert Path("current").is_symlink()
    assert outclass.load("models/v1").predict("Hello")[0]["text"] == "Hello"


@pytest.mark.parametrize(
    "content",
    [
        b"Mia B-PER\n",
        b'{"text": "Mia", "entities": [{"label": "PER", "start": 0, "end": 3}]}\n',
        b'{"text": "Mia", "label": "greeting"}\n',
        b'{"text": "Mia", "label": "greeting", "score": 0.5, "checked": true}\n',
        b"[1]\n",
        (MODEL / "weights.safetensors").read_bytes(),
    ],
    ids=range(6),
)
def test_predict_replaces_another_file_only_when_told_to(texts, content):
    (out := Path("mine")).write_bytes(content)
    with pytest.raises(InputError, match="--overwrite"):
        predict(MODEL, texts, out)
    assert out.read_bytes() == content
    predict(MODEL, texts, out, overwrite=True)
    assert lines_of(out.read_text()) == ["Mia left Oslo", "It rained"]


def test_predict_replaces_its_own_output_also_through_a_link(texts):
    (link := Path("latest")).symlink_to("predictions.jsonl")
    predict(MODEL, texts, link)
    texts.write_text("Hello\n")
    for out in (link, Path("predictions.jsonl")):
        predict(MODEL, texts, out)
    assert link.is_symlink()
    assert lines_of(link.read_text()) == ["Hello"]
    os.link(texts, "same.txt")
    with pytest.raises(InputError, match="overwrite the input"):
        predict(MODEL, texts, Path("same.txt"), overwrite=True)


def test_predict_keeps_a_corrected_file(texts):
    predict(MODEL, texts, out := Path("labelled.jsonl"))
    corrected = out.read_text().replace('"It rained"', '"It poured"')
    out.write_text(corrected)
    with pytest.raises(InputError, match="--overwrite"):
        predict(MODEL, texts, out)
    assert out.read_text() == corrected


def test_fit_keeps_a_folder_that_appears_while_it_trains(project, monkeypatch):
    def appear(threads):
        Path("model").mkdir()
        Path("model/notes.txt").write_text("mine")

    monkeypatch.setattr("outclass.training.device.tune_process", appear)
    with pytest.raises(InputError, match=r"Find the model in .*model-2"):
        fit(project.write().file, Path("model"))
    assert Path("model/notes.txt").read_text() == "mine"
    assert outclass.load("model-2").predict("Hello")[0]["text"] == "Hello"


def test_predict_writes_to_a_pipe(texts):
    os.mkfifo(pipe := Path("pipe"))
    received = []
    reader = threading.Thread(target=lambda: received.append(pipe.read_text()), daemon=True)
    reader.start()
    predict(MODEL, texts, pipe)
    reader.join(30)
    assert pipe.is_fifo()
    assert lines_of(received[0]) == ["Mia left Oslo", "It rained"]


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["en/train.conll", "de/train.conll"], ["en-train", "de-train"]),
        (["en/notes.conll", "de/Notes.conll"], ["notes", "de-Notes"]),
        (["日本語.conll", "中文.conll"], ["data", "data-2"]),
    ],
)
def test_init_names_each_experiment_differently(project, files, names):
    for number, file in enumerate(map(Path, files)):
        file.parent.mkdir(exist_ok=True)
        shutil.copy(NOTES, file)
        init([file], Path(f"{number}.yaml"))
    assert [yaml.safe_load(Path(f"{n}.yaml").read_text())["name"] for n in (0, 1)] == names


def test_init_keeps_clear_of_a_report_and_finds_the_data_from_a_linked_folder(project):
    Path("reports/notes").mkdir(parents=True)
    Path("deep/down").mkdir(parents=True)
    Path("link").symlink_to("deep/down")
    init([Path(shutil.copy(NOTES, "notes.conll"))], Path("link/config.yaml"))
    assert list(read_plan(Path("link/config.yaml")).datasets) == ["notes-2"]


@pytest.mark.parametrize(
    ("cores", "variable", "setting", "expected"),
    [(None, "", None, 8), (None, "3", None, 3), (None, "3,1", 2, 2), (5, "3", 2, 5)],
)
def test_the_flag_wins_and_else_the_least_limit(monkeypatch, cores, variable, setting, expected):
    monkeypatch.setattr("outclass.runtime.cores.available_cores", lambda: 8)
    monkeypatch.setenv("OMP_NUM_THREADS", variable)
    assert choose_threads(cores, setting) == expected


def test_fit_and_predict_keep_to_the_threads_given(project, texts, monkeypatch):
    asked = []
    monkeypatch.setattr(torch, "set_num_threads", asked.append)
    monkeypatch.setattr("outclass.runtime.cores.available_cores", lambda: 8)
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    fit(project.write(top={"threads": 3}).file, Path("model"))
    predict(MODEL, texts, cores=2)
    assert asked == [3, 2]


def test_a_log_gets_lines_with_the_time_left(capsys):
    show = Lines(iter([0, 1, 60, 61, 660]).__next__)
    for share in (0, 0.1, 0.11, 0.4):
        show("Training", share)
    assert capsys.readouterr().err == "Training: 10%\nTraining: 40%, about 20 min left\n"


def test_each_stage_has_its_own_time_left(capsys):
    show = Lines(iter([0, 1, 2, 3, 33]).__next__)
    for stage in (("Validating", 0.01), ("Validating", 1), ("Training", 0.1), ("Training", 0.4)):
        show(*stage)
    assert capsys.readouterr().err == "Training: 40%, about 60 s left\n"
