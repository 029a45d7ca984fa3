"""A message names an option as its reader writes it, and the option does what the message says."""

import re
from pathlib import Path

import pandas as pd
import pytest
import yaml
from intents import intent_pairs

import outclass
from outclass.cli.fit import fit
from outclass.cli.init import init
from outclass.harness.experiment.caveats import score_warnings
from outclass.runtime.errors import InputError

FRAME = pd.DataFrame(intent_pairs(4), columns=["text", "label"])


def test_quoted_text_that_looks_like_a_flag_stays_as_it_is(project):
    FRAME.to_csv("a.csv", index=False)
    quoted = "no column 'git push --force origin'"
    with pytest.raises(InputError, match=quoted):
        outclass.fit("a.csv", columns={"text": "git push --force origin"})
    project.write({"own": {"train": "a.csv", "columns": {"text": "git push --force origin"}}})
    with pytest.raises(InputError, match=quoted):
        project.plan()


def test_a_program_is_told_keywords_and_a_command_flags(project):
    FRAME.to_csv(file := Path("a.csv"), index=False)
    with pytest.raises(InputError, match=r"Leave out with_test=True\.$"):
        outclass.fit(file, with_test=True)
    with pytest.raises(InputError, match=r"Leave out --with-test\.$"):
        fit(file, Path("model"), with_test=True)
    with pytest.raises(InputError, match=r"^`scheme`: "):
        outclass.fit(file, scheme="odd")
    with pytest.raises(InputError, match=r"^--scheme: "):
        fit(file, Path("model"), scheme="odd")
    with pytest.raises(InputError, match=r"^--scheme: "):
        init([file], scheme="odd")
    with pytest.raises(InputError, match=r"^`metric`: "):
        init([file], settings=["metric=odd"])


def test_a_program_can_choose_an_experiments_dataset_as_advised(project):
    FRAME.to_csv("a.csv", index=False)
    FRAME.assign(label=FRAME.label.str.upper()).to_csv("b.csv", index=False)
    datasets = {name: {"train": f"{name}.csv"} for name in "ab"}
    project.write(datasets, baselines=["text-vectors"], heads=["prototypes"], sizes=["all"])
    with pytest.raises(InputError, match="with `dataset`"):
        outclass.fit(project.file)
    assert outclass.fit(project.file, dataset="b").predict("hot tea")[0]["label"] == "DRINK"


def test_a_model_takes_the_keywords_that_it_advises(project):
    model = outclass.fit(FRAME, encoder=project.encoder)
    rows = [{"comment": "the bus and the train", "body": "some hot tea and coffee"}]
    with pytest.raises(InputError) as raised:
        model.predict(rows)
    advised = re.findall(r"columns='(text=\w+)'", str(raised.value))
    assert [model.predict(rows, columns=c)[0]["label"] for c in advised] == ["travel", "drink"]
    model.save("model")
    with pytest.raises(InputError, match="add overwrite=True"):
        model.save("model")


def test_an_experiment_is_told_keys_which_a_report_keeps_whole(project):
    pd.concat([FRAME, pd.DataFrame({"text": ["well"], "label": ["?"]})]).to_csv("a.csv")
    own, study = {"train": "a.csv"}, {"baselines": ["text-vectors"], "sizes": ["all"]}
    warnings = score_warnings(project.write({"own": own}, **study).plan(), quotes=False)
    (key,) = re.findall(r"add `(keep.*?)`\)", " ".join(warnings))
    plan = project.write({"own": own | yaml.safe_load(key)}, **study).plan()
    assert "?" in plan.load("own").labels
