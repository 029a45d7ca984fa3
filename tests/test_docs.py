"""Every command and example of the manual, run as written with the toy encoder."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from markdown_it import MarkdownIt
from projects import ROOT
from tool_files import TOOLS

import outclass
from outclass.datasets.catalogue import PACKAGE_DATA

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
TUTORIALS = ROOT / "docs/tutorials.md"
_, INTENTS, OWN_DATA, OWN_LOSS = TUTORIALS.read_text().split("\n## ")
COMMAND = re.compile(
    r"([A-Z_]+=\S+ )*(\S*/)?(outclass|snakemake|make|python|pytest|pip|with-slurm) "
)

# What a reader would put in place of a synopsis's capitals. Its optional parts are left out.
PLACEHOLDERS = {
    r" \[.*\]$": "",
    r"\b(FILE(\.\.\.)?|TRAIN|GOLD|PRED)(?!\S)": "notes.conll",
    r"\bN\b": "1",
}
# The files in the table of tools.
EXPORTS = {
    "brat": "brat",
    "conllu": "train.conllu",
    "docbin": "train.spacy",
    "rasa": "nlu.yml",
    "fasttext": "train.txt",
    "parquet lists": "train.parquet",
    "xlsx": "train.xlsx",
    "parallel": "train",
}
# These take hours, need a cluster, install something or run this very suite, so they stop short.
REHEARSALS = {
    r"^outclass run (experiments/|curves|precision|.*--profile slurm)|--sdm conda": "--dry-run",
    r"^make ": "--dry-run",
    r"pip install": "--dry-run --no-deps --no-build-isolation",
    r"pytest ": "--collect-only",
    r"python -m benchmarks": "--help",
    r"^snakemake --lint$": "--help",  # tests/harness/workflow/test_rules.py checks its findings
    r"^outclass check --device$": "--help",  # tests/training/test_device.py runs it
}
STAND_IN = """#!/bin/sh
[ "$1" = --version ] && echo conda 99.0.0 || echo '{"conda_prefix": "/", "platform": "", "get": {}}'
"""


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def commands(text):
    """The lines of shell blocks and the commands inside sentences and tables, in order."""
    found = []
    for token in MarkdownIt().parse(text):
        if token.type == "fence" and token.info == "sh":
            found += [re.sub(r"\s+#.*", "", line) for line in token.content.splitlines()]
        spans = (child.content for child in token.children or () if child.type == "code_inline")
        found += filter(COMMAND.match, spans)
    return list(dict.fromkeys(found))


@pytest.fixture
def shell(project, warm, tmp_path_factory):
    """Runs a command in the project's folder, and returns what it printed."""
    tools = tmp_path_factory.mktemp("tools")
    for absent in ("sbatch", "conda"):  # a dry run only asks what they are
        (tools / absent).write_text(STAND_IN)
        (tools / absent).chmod(0o755)
    path = os.pathsep.join([str(Path(sys.executable).parent), str(tools), os.environ["PATH"]])
    environment = os.environ | warm | {"CLONE": str(ROOT), "PATH": path}

    def run(command):
        for placeholder, value in PLACEHOLDERS.items():
            command = re.sub(placeholder, value, command)
        flags = [flag for pattern, flag in REHEARSALS.items() if re.search(pattern, command)]
        in_clone = re.search(r"^make |pip install|pytest |python -m benchmarks", command)
        command = re.sub(r"^\.ci/with-slurm |\.venv/bin/", "", command)  # CI is inside both
        done = subprocess.run(
            " ".join([command, *flags]),
            shell=True,
            cwd=ROOT if in_clone else project.folder,
            env=environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        for file in project.folder.glob("*.yaml"):
            if not re.search(r"(?m)^training:", text := file.read_text()):
                file.write_text(text + "training: {lr: 1e-2, epochs: 2}\n")  # for the toy
        return done.stdout

    return run


@pytest.mark.parametrize("page", sorted({*PAGES} - {TUTORIALS}), ids=lambda page: page.name)
def test_every_command_of_a_page(page, project, shell):
    """In a folder with the workflow and the files that the pages speak of."""
    for name in ("Snakefile", "rules", "profiles", "envs", "examples"):
        Path(name).symlink_to(ROOT / name)
    shutil.copy(PACKAGE_DATA / "sample/ner/dev.conll", "notes.conll")
    Path("new.txt").write_text("Mia left Oslo.\n")
    rows = (f"{word} number {n},{word}\n" for word in ("tea", "bus") for n in range(5))
    Path("intents.csv").write_text("text,label\n" + "".join(rows))
    for block in blocks(page.read_text(), "yaml"):
        if named := re.match(r"# (\S+\.yaml)\n", block):
            Path(named[1]).write_text(block)
    if page.name == "data.md":
        for tool, name in EXPORTS.items():
            TOOLS[tool][2](Path()).rename(name)
    project.write()
    shutil.copy(ROOT / "config.yaml", "sample.yaml")
    shutil.copytree(ROOT / "tests/formats/format-1/reports", "reports")
    for command in commands(page.read_text()):
        if command.startswith("outclass init"):
            Path("config.yaml").unlink(missing_ok=True)
        else:  # one run, in place of the grid that `init` writes, which a tutorial runs
            shutil.copy(project.file, "config.yaml")
        shell(command)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_within_the_project_leads_somewhere(page):
    html = MarkdownIt().enable("table").render(page.read_text())
    for file, anchor in re.findall(r'(?:href|src)="(?!https:)([^"#]*)#?([^"]*)"', html):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_commands_are_found_inside_sentences_and_across_lines():
    text = "Try `outclass run\na.yaml` or `fit`.\n\n```sh\nls  # all\n```\n| `X=1 python b.py` |"
    assert commands(text) == ["outclass run a.yaml", "ls", "X=1 python b.py"]


EXAMPLES = blocks((ROOT / "docs/library.md").read_text(), "python")


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_library_examples_learn(example):
    assert "assert" in example
    exec(example, {})


def test_fitting_from_python(project, shell):
    (example,) = blocks((ROOT / "docs/few-examples.md").read_text(), "python")
    Path("example.py").write_text(example)
    assert "'text': 'is it sunny'" in shell("python example.py")
    assert Path("model-from-python/model.json").exists()


def test_from_intents_to_an_export(project, shell):
    printed = [shell(command) for command in commands(INTENTS)]
    assert re.search(r"other \(Universum\) .* 8\n", "".join(printed))
    texts = ["I lost my card", "Play some jazz"]
    exported = [json.loads(line) for line in printed[-1].splitlines()]
    assert [result["text"] for result in exported] == texts
    for result, expected in zip(exported, outclass.load("model").predict(texts), strict=True):
        assert result["score"] == pytest.approx(expected["score"], abs=0.1)


def test_from_labelled_sentences_to_a_model(project, shell):
    printed = "".join(map(shell, commands(OWN_DATA)))
    project.report = project.folder / "reports/notes"
    assert set(project.table("comparisons").test) == {"corrected-t"}
    assert len(project.table("comparisons").query("metric == 'f1' and size == 'all'")) == 6
    assert pd.read_csv("results/quotes/notes/disagreements.csv")["head"].nunique() == 4
    means = (
        project.table("summary").query("metric == 'f1' and size == 'all'").set_index("head")["mean"]
    )
    assert f"Training {means.idxmax()} on word-vectors" in printed
    assert printed.count("trained on 200 sentences") == 2

    scope = {}
    exec(*blocks(OWN_DATA, "python"), scope)
    labelled = json.loads((project.folder / "labelled.jsonl").read_text())
    assert labelled == {"line": 1} | scope["result"]


def test_a_new_loss_for_a_paper(project, shell):
    printed = "".join(map(shell, commands(OWN_LOSS)))
    project.report = project.folder / "reports/paper"
    assert printed.count("ok: focal on") >= 4
    table = re.search(r"\\begin\{tabular\}.*\\end\{tabular\}", printed, re.DOTALL)[0]
    assert all(name in table for name in ("Focal loss", "Cross-entropy", "Logistic regression"))
    for path in re.findall(r"`(reports/\S+)`", OWN_LOSS):
        assert Path(path).is_file(), path
    tuning = project.table("tuning")
    assert (len(tuning), set(tuning.trials), set(tuning.dev_sentences)) == (20, {2}, {30})
    compared = project.table("comparisons").query("metric == 'f1'")
    assert (len(compared), set(compared.n), compared.p_holm.isna().any()) == (6, {5}, False)
    settings = project.table("settings").query("head == 'focal'").set_index("size")
    for size, runs in project.table("runs").query("head == 'focal'").groupby("size"):
        listed = settings.loc[size, "sample.sentences"].split("; ")
        assert set(listed) == set(runs.train_sentences.astype(str))
