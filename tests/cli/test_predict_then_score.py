"""`score` takes what `predict` wrote for the gold file, whatever its task and format."""

import json
from pathlib import Path

import numpy as np
import pytest
from tool_files import CASES, TOOLS
from typer.testing import CliRunner
from writers import LABEL_WRITERS, NUMBERED, SPAN_WRITERS, lines, table

from outclass.cli.app import app
from outclass.model.pipeline import Pipeline
from outclass.runtime.errors import InputError
from outclass.runtime.labels import Labels
from outclass.runtime.model import Scorer
from outclass.runtime.scores import Scores
from outclass.runtime.tasks import TASKS

ART = "work-of-art"
CORPUS = [
    [(["Ada", "de", "Berg"], "PER"), (["sang", "in", "the", "U.S.", ","], None), (["Aida"], ART)],
    [(["Mia", "Holm"], "PER"), (["met", "Bo", "’s", "café", "owner"], None), (["Ada"], ART)],
    [(["nobody", "came", "to"], None), (["Tosca"], ART)],
]
SEMEVAL = (
    '7\t"<e1>Ada</e1> made U.S. <e2>mud</e2>."\nPER(e1,e2)\n\n'
    '8\t"<e2>Mia</e2> made <e1>mud</e1>."\nPER(e2,e1)\n\n'
    '9\t"<e1>Tea</e1> or <e2>milk</e2>?"\nOther\n'
)


class Rules(Scorer):
    """Ada de Berg, Mia and Bo are people. A sentence that starts with Ada or Mia is about one."""

    def __init__(self, task, names=("NA", "PER"), aspects=None):
        self.task, self.aspects, self.labels = TASKS[task], aspects, Labels(names)
        if task == "ner":
            self.labels = Labels(("O", "B-PER", "I-PER"), "token")

    def score(self, sentences):
        rows = list(enumerate(map(self.decide, sentences)))
        where = np.array([(n, at, at + 1) for n, row in rows for at in range(len(row))])
        decisions = np.concatenate([row for _, row in rows])
        probabilities = np.eye(len(self.labels), dtype=np.float32)[decisions] * 0.7 + 0.1
        return Scores(self.labels, where, probabilities, decisions)

    def decide(self, sentence):
        if self.task.finds_spans:
            tags = {"Ada": 1, "de": 2, "Berg": 2, "Mia": 1, "Bo": 1}
            return [tags.get(word, 0) for word in sentence.words]
        return [int(sentence.words[0] in ("Ada", "Mia"))] * len(sentence.annotations)


@pytest.fixture
def trip(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("labels.txt").write_text("\n".join(NUMBERED))

    def call(*arguments):
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    def trip(model, content, name="gold", predict=(), score=()):
        monkeypatch.setattr(Pipeline, "open", lambda *_: Pipeline(model))
        if content is not None:
            Path(name).write_text(content)
        call("predict", "model", name, "--out", "p.jsonl", *predict)
        return json.loads(call("score", *(score or [name]), "p.jsonl", "--json"))

    return trip


def cells(result):
    return {(one["gold"], one["predicted"]): one["examples"] for one in result["confusion_matrix"]}


@pytest.mark.parametrize("name", [name for name in SPAN_WRITERS if name != "semeval2014"])
def test_entities(trip, name):
    file = {"columns": "gold.conll", "csv": "gold.csv", "tsv": "gold.tsv"}.get(name.split()[0])
    result = trip(Rules("ner"), SPAN_WRITERS[name](CORPUS), file or "gold", ["--top", "2"])
    kinds = {"correct": 1, "missed": 2, "spurious": 1, "wrong_type": 1, "wrong_boundary": 1}
    assert result["entity_errors"] == kinds
    assert (result["precision"], result["recall"]) == (1 / 4, 1 / 5)
    assert not [warning for warning in result["warnings"] if warning.startswith("predictions")]


@pytest.mark.parametrize(("tool", "task"), [*CASES, ("brat", "relation")])
def test_the_files_of_other_tools(trip, tool, task):
    path = str(TOOLS[tool][2](Path()))
    model = Rules(task, ("no_relation", "Left") if task == "relation" else ("other", "trip"))
    result = trip(model, None, path, score=[path, "--task", task])
    if task == "ner":  # the model finds Mia without Lund
        assert {kind for kind, n in result["entity_errors"].items() if n} == {
            "wrong_boundary",
            "missed",
        }
    elif task == "text":
        assert cells(result) == {("trip", "trip"): 1, ("weather", "other"): 1}
    else:
        assert cells(result) == {("Left", "Left"): 1, ("no_relation", "Left"): 1}


def test_an_abstract_of_several_sentences(trip):
    abstract = "1|t|Mia sings.\n1|a|So does Bo. Not Eve.\n1\t19\t21\tBo\tPER\n1\t27\t30\tEve\tPER\n"
    result = trip(Rules("ner"), abstract + "\n" + abstract)
    assert cells(result) == {("PER", "PER"): 2, ("PER", "O"): 2, ("O", "PER"): 2}


@pytest.mark.parametrize("name", LABEL_WRITERS)
def test_labels(trip, name):
    corpus = [*CORPUS, [(["Tosca"], "PER")], CORPUS[0]]
    result = trip(Rules("relation" if name == "tacred" else "text"), LABEL_WRITERS[name](corpus))
    assert cells(result) == {("PER", "PER"): 3, ("NA", "NA"): 1, ("PER", "NA"): 1}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"test": [["Ada sang", "PER"]], "oos_test": [["Mia\tleft", "NA"]]}),
        table([["sentence1", "sentence2", "label"], ["Ada", "sang", "PER"], ["Mia", "ran", "NA"]]),
        table([["text", "label"], ["Ada\nsang", "PER"], ["", ""], ["Bo", ""], ["Mia", "NA"]]),
        lines([{"text": " Ada  😀", "label": ["PER"]}, {"text": "Mia", "label": ["NA"]}]),
    ],
)
def test_texts_in_lists_in_pairs_and_among_unlabelled_rows(trip, content):
    assert cells(trip(Rules("text"), content)) == {("PER", "PER"): 1, ("NA", "PER"): 1}


@pytest.mark.parametrize("names", [("oos", "PER"), ("(none)", "PER")])
def test_a_withheld_answer_is_a_rejection(trip, names):
    gold = LABEL_WRITERS["csv"](CORPUS).replace(",NA,", ",oos,")
    result = trip(Rules("text", names), gold, predict=["--threshold", "1"])
    assert cells(result) == {("PER", "oos"): 2, ("oos", "oos"): 1}


def test_relations_against_the_sentences_a_table_or_the_answer_key(trip):
    model = Rules("relation", ("Other", "PER(e1,e2)"))
    rows = [
        block.split("\t")[1].replace('"', "").split("\n")[:2] for block in SEMEVAL.split("\n\n")
    ]
    Path("key").write_text("9\tOther\n7\tPER(e1,e2)\n8\tPER(e2,e1)\n")
    for result in (
        trip(model, SEMEVAL),
        trip(model, table([["text", "label"], *rows])),
        trip(model, SEMEVAL, score=["key"]),
    ):
        assert (result["metric"], result["f1"]) == ("semeval-f1", 0.5)
        assert cells(result)["PER(e2,e1)", "PER(e1,e2)"] == 1


def test_aspect_terms_and_categories(trip):
    mark = '<aspectCategory category="{}" polarity="{}"/>'
    marks = mark.format("song", "PER") + mark.format("cast", "NA")
    content = SPAN_WRITERS["semeval2014"](CORPUS).replace("</text>", f"</text>{marks}", 1)
    result = trip(Rules("aspect", aspects="terms"), content)
    assert cells(result) == {("PER", "PER"): 2, (ART, "PER"): 2, (ART, "NA"): 1}
    model = Rules("aspect", aspects="categories")
    with pytest.raises(InputError, match="add --aspects categories"):
        trip(model, content)
    result = trip(model, content, score=["--aspects", "categories", "gold"])
    assert cells(result) == {("PER", "PER"): 1, ("NA", "PER"): 1}
