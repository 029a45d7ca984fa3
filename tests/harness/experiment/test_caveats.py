import json

import pytest
from markupsafe import escape

from outclass.cli.plan import plan as show_plan
from outclass.harness.experiment.caveats import score_warnings
from outclass.harness.experiment.description import notes
from outclass.harness.experiment.grid import read_plan
from outclass.runtime.errors import InputError

SHARED = "Zelda B-PER\nhums O\nquietly O\n\n"


def texts(project, rows, **study):
    lines = [f"{text},{label}" for text, label in rows]
    (project.folder / "notes.csv").write_text("\n".join(["text,label", *lines]))
    own = {"notes": {"train": "notes.csv", "universum": "other"}}
    return project.write(own, **{"baselines": ["classifier"], "sizes": ["all"]} | study)


def test_the_plan_and_the_page_warn_alike_and_quote_nothing(project, capsys):
    (project.folder / "a.conll").write_text(SHARED + "ask O\nOdo I-PER\n\n")
    (project.folder / "b.conll").write_text(SHARED + "in O\nLund B-LOC\n\n")
    (project.folder / "c.conll").write_text(SHARED + "at O\nAcme I-ORG\n\n")
    own = {"train": "a.conll", "test": "b.conll", "test_sets": {"later": "c.conll"}}
    project.write({"mine": own}, {"quotes": False}, sizes=["all"]).work(page=True)
    capsys.readouterr()
    show_plan(project.file, as_json=True)
    warnings = json.loads(capsys.readouterr().out)["warnings"]
    for expected in [
        "train: entities with ill-formed",
        "test: sentences that overlap with train",
        "test: labels missing from training are still scored: LOC",
        "later: entities with ill-formed",
        "later: sentences that overlap with train",
        "later: labels missing from training are still scored: ORG",
    ]:
        assert expected in "\n".join(warnings)
    show_plan(project.file)
    text, page = capsys.readouterr().out, (project.report / "index.html").read_text()
    assert all(warning in text and escape(warning) in page for warning in warnings)
    assert "hums quietly" not in page


def test_repairs_of_another_tools_predictions_are_warned_of(project):
    (project.folder / "a.conll").write_text(SHARED)
    (project.folder / "theirs.conll").write_text(SHARED.replace("B-PER", "I-PER"))
    tool = {"name": "rival", "predictions": "theirs.conll"}
    project.write({"mine": {"train": "a.conll", "test": "a.conll"}}, sizes=["all"], external=[tool])
    assert "of rival: entities with ill-formed" in "\n".join(score_warnings(project.plan()))


def test_empty_folds_are_not_run_or_counted(project):
    rows = [("pay the bill", "pay"), ("pay my rent", "pay"), ("nice day", "other")] * 4
    texts(project, rows, sizes=[9], repeats=2).compute()
    found = "\n".join(score_warnings(project.plan()))
    assert "notes is tested on 3 folds, not 5" in found
    assert "2 of 6 training samples lack labels that are still scored: other" in found
    assert "leaves only 8 sentences" in found
    table = project.table("runs")
    assert (set(table.partition), set(table.folds)) == ({0, 1, 2, 5, 6, 7}, {3})


def test_a_smoke_test_says_that_it_has_fewer_folds(project):
    texts(project, [(f"note {n}", ("pay", "other")[n % 2]) for n in range(40)])
    assert "2 folds, not 5" in score_warnings(read_plan(project.file, smoke=True))[0]
    assert not [warning for warning in score_warnings(project.plan()) if "notes" in warning]


@pytest.mark.parametrize(("others", "study"), [(0, {}), (2, {"tuning": {"dev_size": 2}})])
def test_copies_that_leave_nothing_to_train_on_are_refused(project, others, study):
    rows = [("pay up", "pay"), ("pay up", "other")] * 6
    texts(project, rows + [(f"note {n}", "other") for n in range(others)], **study)
    with pytest.raises(InputError, match=r"12 of its 1\d sentences are copies .* ids 1, 2, 3"):
        project.plan()


def test_the_plan_names_our_variants_and_a_head_on_the_wrong_task(project):
    plan = project.write(heads=["softmax", "coolu", "adb"]).plan()
    assert sum("adb on tagger is no fair test" in line for line in score_warnings(plan)) == 1
    assert sum("coolu is our variant" in line for line in notes(plan)) == 1
    plan = project.write(heads=["softmax", "coolu"], recipe="published").plan()
    assert not any(
        "variant" in line or "fair" in line for line in notes(plan) + score_warnings(plan)
    )
