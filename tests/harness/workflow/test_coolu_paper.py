import json

import numpy as np
import pytest
from building import about

from outclass.datasets.dataset import Dataset
from outclass.datasets.partitions import as_universum, hidden_labels, without
from outclass.metrics.geometry import Geometry, compactness
from outclass.metrics.measures import rejections
from outclass.runtime.labels import Labels
from outclass.runtime.scores import Scores
from outclass.runtime.sentences import Sentence
from outclass.runtime.tasks import NER

PAPER = "experiments/coolu-paper.yaml"


def test_the_whole_grid_plans_and_dry_runs(project):
    plan = json.loads(project.command("plan", PAPER, "--json").stdout)
    table_2, sweep, ablations, picture, unseen = 5 + 3 + 5 + 3 + 3 + 2 * 4, 7, 4, 2, 4
    assert plan["runs"] == 3 * (2 * (table_2 + unseen) + sweep + ablations) + picture
    assert [one["what"] for one in plan["skipped"]] == ["expected-f1 on ac-mimlln for mams-acsa"]
    dry = project.command("run", PAPER, "--dry-run")
    assert dry.returncode == 0, dry.stderr
    assert "parse" in dry.stdout + dry.stderr


def test_its_studies_run_to_a_report_at_toy_size(project):
    stand_ins = {
        "conll2003": {"corpus": "sample-ner"},
        "semeval2010-task8": {"corpus": "sample-relations"},
        "mams-acsa": {"corpus": "sample-aspects", "aspects": "categories"},
        "mams-atsa": {"corpus": "sample-aspects"},
    }
    project.shrink("coolu-paper.yaml", stand_ins, partitions=1)
    project.file.write_text(
        project.file.read_text()
        .replace("Message-Topic", "Born-In")
        .replace("    - Product-Producer\n", "")
    )
    project.work(page=True)
    runs = project.table("runs")
    assert set(runs.status) == {"ok"}
    assert runs.study.nunique() == 11
    assert set(runs.query("head == 'oecc' and study == 'tamm'").dev_sentences) == {12}
    assert set(project.table("boundary-regions")["head"]) == {"softmax", "coolu"}
    assert set(project.table("unseen")["head"]) == {"softmax", "oecc", "adb", "coolu"}
    assert project.table("unseen").unseen.min() > 0
    claims = project.table("claims").query("recipe == 'published'").set_index("id")
    assert list(claims.query("verdict == 'not run'").index) == [
        "coolu-resists-perturbation",  # toy test sets are too small to count
        "misc-next-least-compact",
    ]
    assert "stand in for GloVe" in claims.setting["coolu-beats-softmax"]
    # These are not the corpora that they are named after.
    assert not (project.report / "tables/published.csv").exists()
    assert "stand in for GloVe" in (project.report / "index.html").read_text()
    labels = {Scores.load(path).labels.names for path in project.stored("*a-gcn-softmax*/scores/*")}
    assert sorted(sum("Born-In" in name for name in names) for names in labels) == [0, 2]


def test_hidden_entities_leave_training_and_are_counted_when_rejected():
    words = ("Mia", "met", "Acme", "Ltd")
    both = Sentence("1", words, (about("PER", (0, 1)), about("ORG", (2, 4))))
    person = Sentence("2", words, both.annotations[:1])
    dataset = Dataset(
        "d", NER, "entity-f1", "O", dict.fromkeys(("train", "dev", "test"), (both, person))
    )
    hidden = hidden_labels(dataset, ["ORG"])
    assert without(dataset, hidden).splits == {
        "train": (person,),
        "dev": (person,),
        "test": (both, person),
    }
    assert as_universum(dataset, [both], hidden)[0].annotations == person.annotations
    guesses = [Sentence("1", words, (about("PER", (3, 4)),)), person, person]
    counts = rejections(dataset, [both] * 3, guesses, hidden)
    assert counts == {"unseen": 3, "unseen_rejected": 2, "known": 3, "known_rejected": 1}


def test_compactness_by_hand():
    points = np.array([[0, 0], [4, 0], [2, 6], [9, 9]])
    found = compactness(Geometry(points, np.array([0, 0, 0, 1])), Labels(("other", "lone")))
    assert found == {
        "other": pytest.approx({"rmssd": ((4 + 12) / 2) ** 0.5, "msd": 32 / 3, "points": 3})
    }
