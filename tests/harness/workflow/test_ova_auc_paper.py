import json
import re

import numpy as np
import pytest
import yaml

from outclass.runtime.scores import Scores

PAPER = "experiments/ova-auc-paper.yaml"


def test_the_whole_grid_plans_and_dry_runs_without_ontonotes(project):
    plan = json.loads(project.command("plan", PAPER, "--json").stdout)
    curves = 3 * 2 * 7 * 10 * (3 * (5 + 1) + 2 + 1)
    imbalance = 3 * 2 * 4 * 4 * 10 * 5
    assert plan["runs"] == curves + imbalance + 2 * 10 * (5 + 1)
    assert {skipped["what"] for skipped in plan["skipped"]} == {"ontonotes5"}
    dry = project.command("run", PAPER, "--dry-run")
    assert dry.returncode == 0, dry.stderr
    jobs = int(re.search(r"^train +(\d+)", dry.stdout + dry.stderr, re.MULTILINE)[1])
    assert 500 <= jobs < 600  # jobs grow, so as not to flood a scheduler
    assert "derive" in dry.stdout + dry.stderr
    assert not (project.folder / "results").exists()


def test_its_studies_run_to_a_report_at_toy_size(project):
    stand_ins = {
        "conll2003": {"corpus": "sample-ner"},
        "ontonotes5": {"train": "absent", "test": "absent", "optional": True},
    }
    content = yaml.safe_load(project.shrink("ova-auc-paper.yaml", stand_ins).file.read_text())
    content["studies"]["imbalance"] |= {"sizes": [24], "entity_share": [0.01, 0.1]}
    project.file.write_text(yaml.safe_dump(content, sort_keys=False))
    project.work(page=True)
    runs = project.table("runs")
    assert set(runs.status) == {"ok"}
    assert set(runs.study) == {"low-resource", "bilstm-crf", "imbalance", "confusion"}
    assert set(runs.decoder) == {"greedy", "valid"}
    shares = runs.query("study == 'imbalance'")
    assert set(shares.entity_share) == {0.01, 0.1}
    np.testing.assert_allclose(shares.entity_share_reached, shares.entity_share, rtol=0.05)
    areas = project.table("confusion-areas").query("study == 'confusion'")
    assert set(areas.group) == {"B", "I", "O", "all"}
    assert set(areas["head"]) == {"ova-bce", "ova-auc"}
    claims = project.table("claims")
    assert set(claims.query("verdict == 'not run'").id) == {"auc-gain-shrinks"}  # no size is large
    assert claims.setting.dropna().str.contains("conll2003 is a demonstration corpus").all()
    assert "ontonotes5 is left out" in (project.report / "index.html").read_text()


def test_an_ensemble_is_the_mean_of_ordinary_runs(project):
    assert len(project.write(seeds=3).work()) == 3
    project.write(ensemble=3)
    result = project.command("run", project.file)
    assert result.returncode == 0, result.stderr
    assert "3 of 4 runs are stored" in result.stdout
    (ensemble,) = project.stored("*ensemble3*/scores/test.npz")
    members = [
        Scores.load(path) for path in project.stored("*/scores/test.npz") if path != ensemble
    ]
    expected = sum(member.probabilities for member in members) / 3
    assert Scores.load(ensemble).probabilities == pytest.approx(expected, abs=1e-6)
    assert set(project.table("comparisons").variant) == {"ensemble=3"}
