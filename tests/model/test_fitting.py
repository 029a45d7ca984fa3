"""`outclass.fit`, on a file, on records and on a frame."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from intents import intent_pairs

import outclass
from outclass.cli.fit import fit
from outclass.datasets.catalogue import PACKAGE_DATA
from outclass.formats import read_file
from outclass.runtime.calibration import Calibration, Curve
from outclass.runtime.tags import to_tags
from outclass.specify import specify

PAIRS = intent_pairs(6)
FRAME = pd.DataFrame(PAIRS, columns=["text", "label"])
NEW = ["hot coffee", "the train now", "$ 17 %"]


@pytest.mark.parametrize(
    "data",
    [
        "intents.csv",
        PAIRS,
        (pair for pair in PAIRS),
        FRAME,
        FRAME.to_dict("records"),
        FRAME.to_dict("list"),
        FRAME.astype({"label": "category"}).set_index(np.arange(12) * 7),
    ],
    ids=["file", "pairs", "generator", "frame", "records", "columns", "categories"],
)
def test_any_form_of_the_data_gives_the_commands_model(project, data):
    FRAME.to_csv("intents.csv", index=False)
    fit(Path("intents.csv"), Path("command"), encoder=str(project.encoder), universum="other")
    model = outclass.fit(data, encoder=project.encoder, universum="other")
    model.save("saved")
    expected = outclass.load("command").predict(NEW)
    assert model.predict(NEW) == outclass.load("saved").predict(NEW) == expected
    assert {path.name for path in Path().iterdir()} == {"intents.csv", "command", "saved"}


def test_tagged_records_and_unlabelled_texts_give_the_files_model(project):
    sentences = read_file(file := PACKAGE_DATA / "sample/ner/dev.conll").sentences
    frame = pd.DataFrame(
        {"tokens": [np.array(one.words) for one in sentences], "tags": map(to_tags, sentences)}
    )
    Path("more.txt").write_text("\n".join(texts := ["Mia left Oslo.", "Tea is hot."]))
    from_frame = outclass.fit(frame, encoder=project.encoder, unlabelled=texts)
    from_file = outclass.fit(file, encoder=project.encoder, unlabelled="more.txt")
    known = [" ".join(one.words) for one in sentences[:5]]
    assert from_frame.predict(known) == from_file.predict(known)
    assert any(result["entities"] for result in from_frame.predict(known))


def test_it_takes_named_columns_and_gives_the_process_its_threads_back(project):
    before, frame = torch.get_num_threads(), FRAME.set_axis(["a", "b"], axis=1)
    columns = {"text": "a", "label": "b"}
    model = outclass.fit(frame, encoder=project.encoder, columns=columns, cores=before + 1)
    assert model.predict(PAIRS[0][0])[0]["label"] == "drink"
    assert torch.get_num_threads() == before


def test_a_missing_label_is_a_warning(project):
    frame = pd.concat([FRAME, pd.DataFrame({"text": ["no label"], "label": [np.nan]})])
    with pytest.warns(UserWarning, match="no label were left out: 1"):
        outclass.fit(frame, encoder=project.encoder)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([*PAIRS[:2], 7], r"^record 3: expected an object"),
        ([], "no records"),
        (7, "a file, records or a frame, but found int"),
        ({"text": ["a"], "label": ["x", "y"]}, "same length"),
    ],
)
def test_bad_records_are_refused_by_their_number(project, data, message):
    with pytest.raises(outclass.InputError, match=message):
        outclass.fit(data, encoder=project.encoder)


@pytest.mark.parametrize("keyword", ["train", "dev", "test", "corpus", "accept_terms"])
def test_a_keyword_that_would_name_other_data_is_refused(keyword):
    with pytest.raises(outclass.InputError, match=f"unknown key '{keyword}'"):
        outclass.fit(PAIRS, **{keyword: "yes"})


def test_a_test_file_takes_nothing_from_the_training_file(project):
    # With a label for each text, any tenth that was held out would have labels of its own.
    rows = [(f"{word} {number}", word) for number, word in enumerate("abcdefghijkl")]
    pd.DataFrame(rows, columns=["text", "label"]).to_csv("train.csv", index=False)
    Path("test.csv").write_text("text,label\nhot tea,a\nthe bus,b\n")
    spec = specify([Path("train.csv"), Path("test.csv")], {}, {})
    assert [" ".join(s.words) for s in spec.dataset.splits["train"]] == [text for text, _ in rows]
    assert (spec.info.sentences, spec.info.distinct) == ({"train": 12, "dev": 0, "test": 2}, 12)
    assert not [warning for warning in spec.info.warnings if "missing from training" in warning]


def test_an_error_about_the_labels_names_no_dataset():
    with pytest.raises(outclass.InputError, match=r"^every training .* add universum='other'"):
        outclass.fit([("hot tea", "drink"), ("some coffee", "drink")])


def test_a_saved_score_is_the_calibrated_one(project):
    model = outclass.fit(PAIRS, encoder=project.encoder)
    assert model.model.calibration.accepted != Curve()
    model.model.calibration = Calibration(Curve(0.5, -0.3))  # so few answers correct little
    model.save("model")
    (slope, intercept), _ = json.loads(Path("model/model.json").read_text())["calibration"]
    uncalibrated = outclass.load("model")
    uncalibrated.model.calibration = None
    own = uncalibrated.predict("the tea")[0]["score"]
    damped = 4 * np.arcsinh(np.log(own / (1 - own)) / 4)
    expected = 1 / (1 + np.exp(-slope * damped - intercept))
    assert model.predict("the tea")[0]["score"] == pytest.approx(expected, abs=2e-3)
    assert abs(expected - own) > 0.01


def test_neither_the_function_nor_the_command_loads_the_harness(project):
    FRAME.to_csv("intents.csv", index=False)
    program = f"""
import sys, outclass
from outclass.cli.app import app
encoder = {str(project.encoder)!r}
outclass.fit({PAIRS!r}, encoder=encoder, universum="other").save("from-python")
app(["fit", "intents.csv", "--encoder", encoder, "--out", "model"], standalone_mode=False)
print([name for name in sys.modules if name.startswith(("outclass.harness", "snakemake"))])
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.splitlines()[-1:] == ["[]"], done.stderr
