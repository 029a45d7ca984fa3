"""The manual's examples and tutorials, run as written."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from projects import ROOT

from outclass.experiment.pretrained import DEFAULT_ENCODER


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


EXAMPLES = blocks((ROOT / "docs/library.md").read_text(), "python")
_, OWN_DATA, OWN_LOSS = (ROOT / "docs/tutorials.md").read_text().split("\n## ")


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_library_examples_learn(example):
    assert "assert" in example
    exec(example, {})


def follow(tutorial, project):
    """Run each command. Experiment files get the toy encoder, to be done in seconds."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"CLONE": str(ROOT), "PATH": path, "HF_HUB_OFFLINE": "1"}
    printed = ""
    for command in "".join(blocks(tutorial, "sh")).splitlines():
        done = subprocess.run(command, shell=True, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{command}\n{done.stderr}"
        printed += done.stdout
        for file in project.folder.glob("*.yaml"):
            if str(project.encoder) not in (text := file.read_text()):
                quick = f"encoder: {project.encoder}\ntraining: {{lr: 1e-2, epochs: 5}}\n"
                file.write_text(text.replace(f"encoder: {DEFAULT_ENCODER}", "") + quick)
    return printed


def test_from_labelled_sentences_to_a_model(project, capsys):
    printed = follow(OWN_DATA, project)
    project.report = project.folder / "reports/notes"
    assert set(project.table("comparisons").test) == {"corrected-t"}
    assert len(project.table("comparisons").query("metric == 'f1' and size == 'all'")) == 6
    assert project.table("disagreements")["head"].nunique() == 4
    means = (
        project.table("summary").query("metric == 'f1' and size == 'all'").set_index("head")["mean"]
    )
    assert f"Training {means.idxmax()} on tagger" in printed
    assert "trained on 200 sentences" in printed

    scope = {}
    exec(*blocks(OWN_DATA, "python"), scope)
    assert scope["result"] == json.loads((project.folder / "labelled.jsonl").read_text())


def test_a_new_loss_for_a_paper(project):
    printed = follow(OWN_LOSS, project)
    project.report = project.folder / "reports/focal"
    assert printed.count("ok: focal on") == 4
    assert re.search(r"\\begin\{tabular\}.*focal.*\\end\{tabular\}", printed, re.DOTALL)
    tuning = project.table("tuning")
    assert (len(tuning), set(tuning.trials), set(tuning.dev_sentences)) == (6, {2}, {30})
    assert project.table("comparisons").p_holm.notna().all()
