import ast
from pathlib import Path

import outclass
from outclass.datasets.spec import DatasetOptions, describe_dataset, load_dataset
from outclass.datasets.storage import read_dataset, write_stored
from outclass.methods.registry import baseline_spec
from outclass.methods.setup import resolve
from outclass.metrics.measures import measure
from outclass.model.pipeline import Pipeline
from outclass.runtime.tasks import TASKS, Task
from outclass.training.steps import fit

SPEAKER = Task(
    name="speaker",
    purpose="Says whether a marked name is who speaks",
    example="<aspect>Ada</aspect> spoke.",
    spans=1,
    key="speakers",
    metrics=("micro-f1",),
    universum_names=frozenset({"silent"}),
)


def test_a_new_task_goes_from_a_file_to_predictions_and_a_score(tmp_path, toy_encoder, monkeypatch):
    monkeypatch.setitem(TASKS, SPEAKER.name, SPEAKER)

    rows = [
        f"<aspect>{name}</aspect> {verb},{label}"
        for name in ("Ada", "Bo", "Cy", "Di")
        for verb, label in (("spoke", "speaks"), ("slept", "silent"))
    ]
    (file := tmp_path / "a.csv").write_text("\n".join(["text,label", *rows]))
    options = DatasetOptions(train=file, task="speaker")
    write_stored(load_dataset("a", options, tmp_path), tmp_path / "a.json")
    dataset = read_dataset(tmp_path / "a.json")
    assert (dataset.task, dataset.metric, dataset.universum) == (SPEAKER, "micro-f1", "silent")
    assert not baseline_spec("classifier").objection(describe_dataset("a", options))
    assert baseline_spec("tagger").objection(describe_dataset("a", options))

    train = dataset.splits["train"]
    setup = resolve(SPEAKER.baseline, SPEAKER.head, len(train), training={"freeze": True})
    model = fit(setup, toy_encoder, dataset, train, seed=0).model
    assert measure(dataset, train, model.score(train))["overall"]["f1"] == 1
    Pipeline(model).save(tmp_path / "model")
    loaded = outclass.load(tmp_path / "model")
    (result,) = loaded.predict(SPEAKER.example.rstrip("."))
    assert loaded.task == "speaker"
    assert [(found["text"], found["label"]) for found in result["speakers"]] == [("Ada", "speaks")]


def test_the_source_compares_no_name_of_a_task():
    def names_a_task(node):
        return any(getattr(part, "value", None) in list(TASKS) for part in ast.walk(node))

    found = [
        f"{file.name}:{node.lineno}"
        for file in Path(outclass.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Compare)
        and any(word in ast.unparse(node) for word in ("task", "predicting"))
        and names_a_task(node)
    ]
    assert found == []
