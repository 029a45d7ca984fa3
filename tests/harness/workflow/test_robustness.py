import json

import pytest
from projects import LEARNS
from seqeval.metrics import f1_score

from outclass.datasets.catalogue import PACKAGE_DATA
from outclass.datasets.storage import read_sentences, read_stored
from outclass.formats import read_file
from outclass.harness.robustness.perturbing import Perturbed
from outclass.harness.runs.store import Store
from outclass.harness.workflow import execute
from outclass.harness.workflow.remaining import Remaining
from outclass.runtime.tags import to_tags
from outclass.training.model import Model

SWAP = {"transformations": ["swap-entity"]}


def test_real_textflint_scores_all_six_transformations(project, corpora):
    stand_ins = {"sample-ner": {}, "sample-relations": {}}
    project.shrink("sample-textflint.yaml", stand_ins, partitions=1, test_size=70)
    project.file.write_text(project.file.read_text().replace("builtin", "textflint"))
    result = project.command("run", project.file)
    assert result.returncode == 0, result.stderr
    table = project.table("robustness")
    assert set(table.test_set) == {
        "SpellingError",
        "AppendIrr",
        "CrossCategory",
        "OOV",
        "InsertClause",
        "SwapEnt",
    }
    assert set(table.engine) == {"TextFlint 0.1.0"}
    assert table.changed_share.min() > 0
    assert table.query("test_set == 'AppendIrr'").stand_ins.notna().all()


def test_a_report_can_be_kept_free_of_the_datas_sentences(project):
    study = {"heads": ["softmax", "crf"], "robustness": SWAP, "training": LEARNS}
    project.write(**study).work()
    sentences = [
        *project.table("perturbation-examples").before,
        *project.table("disagreements").text,
    ]
    assert len(set(sentences)) > 2
    assert project.write(top={"quotes": False}, **study).work(page=True) == []
    files = [project.report / "index.html", *(project.report / "tables").iterdir()]
    written = "".join(file.read_text() for file in files)
    assert not [sentence for sentence in sentences if sentence in written]


def test_the_clean_score_is_on_the_same_sentences(project):
    project.write(sizes=[60], training=LEARNS, robustness=SWAP, keep_weights=True).work(page=True)
    made = read_stored(Perturbed, next(project.folder.glob("results/test-sets/*.json")))
    test = read_file(PACKAGE_DATA / "sample/ner/test.conll").sentences
    model = Model.load(project.stored()[0] / "model")

    def f1(sentences):
        predicted = [
            [model.labels.names[tag] for tag in model.score([one]).decisions] for one in sentences
        ]
        return f1_score([to_tags(one) for one in sentences], predicted)

    row = project.table("robustness").query("metric == 'f1'").iloc[0]
    clean, perturbed = f1([test[number] for number in made.origins]), f1(made.sentences)
    assert clean != f1(test)
    assert [row.clean, row.perturbed, row["drop"]] == pytest.approx(
        [clean, perturbed, clean - perturbed]
    )
    assert row.changed_share == len(made.sentences) / 70 < 1
    assert "textflint" not in (project.report / "index.html").read_text().lower()


def test_a_new_set_only_predicts_with_weights_and_plan_says_when_it_retrains(project, monkeypatch):
    project.write().compute()
    project.write(robustness=SWAP)
    planned = json.loads(project.command("plan", project.file, "--json").stdout)
    assert planned["retrain"] == ["sample-ner-tagger-softmax-n10-p0-s0"]

    project.write(keep_weights=True).compute()
    own = {"sample-ner": {"test_sets": {"mine": str(PACKAGE_DATA / "sample/ner/test.conll")}}}
    project.write(own, robustness=SWAP)
    assert list(Remaining(project.plan(), Store()).needs.values()) == ["predict"]
    monkeypatch.setattr(execute, "_train", None)
    project.compute()
    values = project.table("runs").query("metric == 'f1'").set_index("test_set").value
    assert set(values.index) == {"test", "swap-entity", "mine"}
    assert values["mine"] == values["test"]


def test_perturbed_sentences_are_parsed_again_once_for_all_heads(project):
    robustness = {"transformations": ["distractor"]}
    project.write(
        {"sample-relations": {}},
        baselines=["a-gcn", "tamm"],
        heads=["softmax", "coolu"],
        robustness=robustness,
    ).work()
    assert set(project.table("runs").status) == {"ok"}
    parsed, plain = sorted(project.folder.glob("results/test-sets/*"))
    assert [s.words for s in read_sentences(parsed)] == [
        s.words for s in read_stored(Perturbed, plain).sentences
    ]
    assert all(sentence.parse for sentence in read_sentences(parsed))


def test_a_transformation_that_changes_nothing_gives_no_score(project):
    (project.folder / "plain.conll").write_text("it O\nrains O\n")
    files = {"train": str(PACKAGE_DATA / "sample/ner/train.conll"), "test": "plain.conll"}
    project.write({"own": files}, robustness=SWAP).work(page=True)
    assert set(project.table("runs").test_set) == {"test"}
    assert project.table("test-sets").sentences.tolist() == [0]
