"""`outclass fit FILE` and the comparison that `init` writes."""

import re
import shutil
from pathlib import Path

import pytest
from intents import intent_pairs

import outclass
from outclass.cli.fit import fit
from outclass.cli.init import init
from outclass.datasets.catalogue import PACKAGE_DATA
from outclass.harness.experiment.caveats import score_warnings
from outclass.harness.experiment.grid import read_plan
from outclass.harness.runs.store import Store
from outclass.harness.workflow.selection import select
from outclass.model.summary import describe_method
from outclass.runtime.errors import InputError
from outclass.specify import specify
from outclass.training.model import Model

NER = PACKAGE_DATA / "sample/ner"
ENDINGS = ("", " please", " now", " today", " again", " here", " soon", " first", " too", " then")


@pytest.fixture
def intents(project):
    rows = [f"{text},{label}" for text, label in intent_pairs(10)]
    (path := Path("intents.csv")).write_text("\n".join(["text,label", *rows]))
    return path


@pytest.mark.parametrize(
    ("universum", "answers"), [("other", {"other"}), (None, {"drink", "travel"})]
)
def test_it_rejects_only_if_there_is_a_universum(project, intents, capsys, universum, answers):
    fit(intents, Path("model"), encoder=str(project.encoder), universum=universum)
    told = capsys.readouterr()
    assert "Training prototypes on text-vectors" in told.out
    assert int(re.search(r"of about (\d+) .* 5-fold", told.out)[1]) > 85
    assert ("no example of 'other'" in told.out) == bool(universum)
    assert "Warning" not in told.err
    known, stranger = outclass.load("model").predict(["the bus and the train", "government"])
    assert known["label"] == "travel"
    assert stranger["label"] in answers


def test_it_self_trains_and_a_head_that_cannot_says_so(project, capsys):
    options = {"encoder": str(project.encoder), "unlabelled": NER / "test.conll"}
    fit(NER / "dev.conll", Path("plain"), encoder=options["encoder"])
    fit(NER / "dev.conll", Path("taught"), **options)
    assert "Training two-stage on word-vectors" in capsys.readouterr().out
    plain, taught = (Model.load(Path(name)).head for name in ("plain", "taught"))
    assert (plain.array("boundaries") == taught.array("boundaries")).all()
    assert (plain.array("types") != taught.array("types")).any()
    with pytest.raises(InputError, match="does not learn from unlabelled"):
        fit(NER / "dev.conll", Path("model"), head="crf", **options)


def test_too_few_examples_are_refused_by_the_files_own_name(project):
    Path("few.csv").write_text("text,label\nhot tea,drink\nHot tea!,travel\n")
    with pytest.raises(InputError, match=r"^few\.csv: .* only one distinct text"):
        fit(Path("few.csv"), Path("model"), encoder=str(project.encoder))


@pytest.mark.parametrize("splits", [["train"], ["train", "test"]])
def test_inits_comparison_has_the_new_method_and_enough_pairs(project, splits):
    files = [Path(shutil.copy(NER / f"{split}.conll", ".")) for split in splits]
    init(files, project.file)
    plan = read_plan(project.file)
    assert not score_warnings(plan)
    assert {"two-stage", "ova-auc", "coolu"} < {entry.cell.head for entry in plan.entries}
    assert all(run.spec.setup.training.freeze for run in plan.runs.values())


def test_validation_cannot_choose_a_head_where_it_cannot_see_rejection(project, intents):
    own = {"own": {"train": str(intents), "universum": "other"}}
    heads = {"heads": ["softmax", "prototypes"], "reference": "prototypes"}
    project.write(own, baselines=["text-vectors"], sizes=["all"], folds=2, **heads).work()
    (entry, *_), _, reason, _ = select(project.plan(), Store(), {})
    assert (entry.cell.head, reason[:13]) == ("prototypes", "the reference")


def test_one_example_a_label_gives_a_model_and_no_estimate(project, capsys):
    Path("few.csv").write_text("text,label\n" + "".join(f"{w},{w}\n" for w in ENDINGS[1:]))
    fit(Path("few.csv"), Path("model"), encoder=str(project.encoder))
    assert "too few to say" in capsys.readouterr().out
    assert outclass.load("model").predict("again")[0]["label"] == "again"


@pytest.mark.parametrize(
    ("header", "row", "count", "baseline"),
    [
        ("text", "<e1>Ada</e1> left <e2>room {}</e2>", 500, "text-vectors"),
        ("text", "<e1>Ada</e1> left <e2>room {}</e2>", 501, "entity-marker"),
        ("premise,hypothesis", "it is,room {}", 20, "classifier"),
    ],
)
def test_pairs_and_many_relations_are_fine_tuned(project, header, row, count, baseline):
    rows = "".join(f"{row.format(n)},{('a', 'other')[n % 2]}\n" for n in range(count))
    Path("rows.csv").write_text(f"{header},label\n{rows}")
    setup = specify([Path("rows.csv")], {}, {}).setup
    assert setup.baseline.name == baseline
    assert bool(setup.training.freeze) == (baseline == "text-vectors")


def test_a_wrong_label_is_the_first_mistake_and_has_its_line(project, intents, capsys):
    lines = intents.read_text().splitlines()
    lines[4] = lines[4].replace(",drink", ",travel")
    intents.write_text("\n".join(lines))
    fit(intents, Path("model"), encoder=str(project.encoder))
    thresholds, mistakes = capsys.readouterr().out.split("most confident mistakes")
    assert re.search(r"none +100% +95%", thresholds)  # all but that one of the 20
    assert mistakes.splitlines()[1] == "  intents.csv:5: 'some hot tea and coffee from into'"
    assert "labelled 'travel', but predicted 'drink'" in mistakes.splitlines()[2]


def test_it_takes_the_flags_that_say_how_to_read_a_file(project):
    rows = "".join(f"{n % 2}|{('thé', 'bus')[n % 2]}{end}\n" for n, end in enumerate(ENDINGS))
    Path("rows.txt").write_bytes(f"a|b\n{rows}".encode("cp850"))
    Path("names.txt").write_text("drink\ntravel\n")
    flags = {"columns": "text=b,label=a", "delimiter": "pipe", "encoding": "cp850"}
    flags |= {"label_file": Path("names.txt"), "encoder": str(project.encoder)}
    fit(Path("rows.txt"), Path("model"), **flags)
    assert outclass.load("model").predict("thé now")[0]["label"] == "drink"


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"head": "crf"}, "cannot train crf on text-vectors: it labels tokens"),
        ({"baseline": "tagger"}, "it is for ner tasks"),
        ({"head": "expected-f1"}, "from the scores of softmax"),
        ({"study": "main"}, "only for an experiment"),
        ({"encoder": "./absent"}, "there is no folder absent"),
    ],
)
def test_a_method_that_cannot_be_trained_is_refused(intents, asked, message):
    with pytest.raises(InputError, match=message):
        fit(intents, Path("model"), **asked)


@pytest.mark.parametrize(
    ("texts", "encoder", "told"),
    [
        (("where is my parcel", "play some music"), "all-mpnet-base-v2", "default for English"),
        (
            ("die Lieferung ist nicht gekommen", "spiel bitte etwas ruhigere Musik"),
            "multilingual-mpnet-base-v2",
            "not in English",
        ),
    ],
)
def test_the_language_decides_the_encoder_unless_one_is_named(
    project, capsys, texts, encoder, told
):
    (file := Path("texts.csv")).write_text("text,label\n{},parcel\n{},music\n".format(*texts))
    assert re.search(f"{encoder}, frozen.*{told}", describe_method(specify([file], {}, {})))
    init([file], project.file)
    assert re.search(f"{encoder}.*{told}", capsys.readouterr().out)
    assert re.search(f"(?m)^encoder: .*{encoder} ", project.file.read_text())
    named = specify([file], {}, {"encoder": "bert-base-cased"})
    assert describe_method(named).endswith("google-bert/bert-base-cased, frozen.")
