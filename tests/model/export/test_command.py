"""`outclass export`: where it writes, and what its folder needs in order to run."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib.util import find_spec
from pathlib import Path

import pytest

import outclass
from outclass.cli.export import export
from outclass.model.export.to_onnx import export_onnx
from outclass.runtime.errors import InputError
from outclass.runtime.labels import Labels

TEXTS = [
    "Mia Berg left Oslo on Monday.",
    "",
    "Ада [SEP] 東京 \u200b Café 3.5%",
    "From Trieste it is only a short bus ride into Slovenia.",
]
TOKENIZERS_1 = Path(sys.prefix, "tokenizers-1/tokenizers")


@pytest.fixture(scope="module")
def made(tagger, tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    tagger.save(folder / "model")
    export(folder / "model", "onnx", folder / "onnx", int8=True)
    return folder


@pytest.fixture
def folder(made, tmp_path):
    return shutil.copytree(made / "onnx", tmp_path / "onnx")


def printed(command, **settings):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **settings)
    assert (done.returncode, done.stderr) == (0, "")
    return list(map(json.loads, done.stdout.splitlines()))


def only_three_packages(home, tokenizers=None):
    """The variables of an environment that has nothing else."""
    venv.create(home / "venv", symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(home / "venv")}))
    found = {n: Path(find_spec(n).origin).parent for n in ("numpy", "onnxruntime", "tokenizers")}
    for name, installed in (found | ({"tokenizers": tokenizers} if tokenizers else {})).items():
        for path in (installed, *installed.parent.glob(f"{name}.libs")):
            (packages / path.name).symlink_to(path)
    (home / "user").mkdir()
    return {"PATH": str(home / "venv/bin"), "HOME": str(home / "user")}


@pytest.mark.parametrize("tokenizers", [None, TOKENIZERS_1], ids=["tokenizers-0", "tokenizers-1"])
def test_the_example_needs_only_three_packages(tokenizers, made, folder, tmp_path):
    if tokenizers and not tokenizers.is_dir():
        pytest.skip("`make test` installs version 1 of tokenizers")
    expected = outclass.load(folder).predict(TEXTS)
    assert expected[-1]["entities"]
    bare = {"cwd": folder, "env": only_three_packages(tmp_path, tokenizers)}
    typed = "\ufeff" + "\r\n".join(TEXTS)
    assert printed(["python", "example.py"], input=typed, **bare) == expected
    assert not list((tmp_path / "user").iterdir())  # ONNX Runtime's telemetry keeps an id there
    export(made / "model", "onnx", folder, overwrite=True)  # Python's caches are no obstacle


@pytest.mark.parametrize("corpus", ["ner", "texts", "relations", "terms", "categories"])
def test_the_cards_command_works_for_every_task(corpus, train, tmp_path):
    method = ("word-vectors", "two-stage") if corpus == "ner" else ("text-vectors", "prototypes")
    model = train(*method, corpus)
    model.aspects = corpus if model.task.name == "aspect" else None
    export_onnx(model, folder := tmp_path / "onnx")
    [command] = re.findall(r"(?m)^python .*", (folder / "README.md").read_text())
    bash = [shutil.which("bash"), "--norc", "-c"]
    text = subprocess.check_output([*bash, command.replace("python example.py", "printf %s")])
    found = printed([*bash, command], cwd=folder, env=only_three_packages(tmp_path))
    assert found == outclass.load(folder).predict(text.decode())
    assert corpus == "ner" or "label" in str(found)


def test_the_card_shows_labels_as_they_are_written(train, tmp_path):
    model = train("text-vectors", "prototypes", "texts")
    model.labels = Labels([*model.labels.names[:-1], "Q&A <café's>"], "example")
    export_onnx(model, tmp_path / "onnx")
    assert """ "Q&A <café's>"]\n""" in (tmp_path / "onnx/README.md").read_text("utf-8")


def test_predict_opens_it_without_torch(folder):
    script = f"""
import sys
sys.modules.update(torch=None, transformers=None, onnx=None)
from outclass.cli.app import main
sys.argv[1:] = ["predict", {str(folder)!r}, "-", "--top", "2"]
main()"""
    found = printed([sys.executable, "-c", script], input="\n".join(TEXTS))
    expected = outclass.load(folder).predict(TEXTS, top=2)
    assert found == [{"line": n} | result for n, result in enumerate(expected, 1)]


def test_an_export_is_replaced_only_when_asked(made, folder):
    with pytest.raises(InputError, match="--overwrite"):
        export(made / "model", "transformers", folder)
    export(made / "model", "transformers", folder, overwrite=True)
    assert (folder / "config.json").exists()
    assert not (folder / "encoder.onnx").exists()


@pytest.mark.parametrize("name", ["README.md", "notes.txt", "runtime/__pycache__/notes.txt"])
def test_what_a_user_wrote_is_never_replaced(made, folder, name):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("mine")
    with pytest.raises(InputError, match="Name a new folder"):
        export(made / "model", "onnx", folder, overwrite=True)
    assert (folder / name).read_text() == "mine"


@pytest.mark.parametrize(
    ("model", "to", "out", "int8", "message"),
    [
        ("model", "onnx", "model", False, "not just the export"),
        ("model", "transformers", "new", True, "only for ONNX"),
        ("onnx", "onnx", "new", True, "this is an export"),
        ("missing", "onnx", "new", False, "not a saved outclass model"),
    ],
)
def test_bad_arguments(made, model, to, out, int8, message):
    with pytest.raises(InputError, match=message):
        export(made / model, to, made / out, int8, overwrite=True)
    assert sorted(path.name for path in made.iterdir()) == ["model", "onnx"]
