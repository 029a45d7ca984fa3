"""What is written for another tool reads back as it was, and so do that tool's predictions."""

import json
from dataclasses import replace

import pandas as pd
import pytest

from outclass.datasets.catalogue import PACKAGE_DATA
from outclass.formats import InMemory, Reading, ReadOptions, read_file
from outclass.formats.predictions import read_gold, read_predictions
from outclass.formats.writing import as_file
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import Annotation, Parse, Sentence, Span
from outclass.runtime.tasks import ASPECT, RELATION, TEXT

AWKWARD = ['a "b" & <c>, d\'s', "Zoë's 1,200.50 well-made 東京 🎉", "__label__x -DOCSTART- # y"]


def sample(task, pattern, **options):
    return read_file(next(PACKAGE_DATA.rglob(f"{task}/{pattern}")), ReadOptions(**options))


READINGS = {
    "entities": lambda: sample("ner", "test*"),
    "relations": lambda: sample("relations", "test*"),
    "terms": lambda: sample("aspects", "test*", aspects="terms"),
    "categories": lambda: sample("aspects", "test*", aspects="categories"),
    "texts": lambda: read_file(InMemory(zip(AWKWARD, ["a b", "7", "other"], strict=True))),
    "pairs": lambda: read_file(InMemory(zip(AWKWARD, AWKWARD[::-1], "xyx", strict=True))),
}


def written(folder, sentences, task):
    suffix, text = as_file(sentences, task)
    (path := folder / f"sample{suffix}").write_text(text, "utf-8")
    return path


@pytest.mark.parametrize("name", READINGS)
def test_sentences_read_back_with_their_ids(tmp_path, name):
    reading = READINGS[name]()
    sentences = tuple(replace(s, id=f"x-{s.id}") for s in reading.sentences[:40])
    path = written(tmp_path, sentences, reading.task)
    again = read_gold(path, ReadOptions())
    assert (again.task, again.sentences, again.warnings) == (reading.task, sentences, ())


@pytest.mark.parametrize("name", READINGS)
def test_predictions_may_come_in_any_order(tmp_path, name):
    reading = READINGS[name]()
    sentences = tuple({s.words: s for s in reading.sentences[:40]}.values())
    gold = Reading(reading.task, "stored", sentences, aspects=reading.aspects)
    predicted = read_predictions(written(tmp_path, sentences[::-1], gold.task), gold)
    assert [s.annotations for s in predicted.sentences] == [s.annotations for s in sentences]


def test_a_parsers_words_and_its_parse_are_kept(tmp_path):
    relation = Annotation("at", (Span(2, 3), Span(0, 1)))
    parse = Parse((1, -1, 1), ("nsubj", "root", "obj"))
    sentence = Sentence("7", ("U.S.", "hosts", "Mia"), (relation,), parse)
    path = written(tmp_path, [sentence], RELATION)
    assert read_file(path).sentences == (sentence,)
    assert json.loads(path.read_text())["text"] == "<e2>U.S.</e2> hosts <e1>Mia</e1>"


def test_a_missing_prediction_is_named(tmp_path):
    gold = READINGS["texts"]()
    with pytest.raises(InputError, match="the number of sentences is 2"):
        read_predictions(written(tmp_path, gold.sentences[:2], TEXT), gold)
    counts = f"is {len(gold.sentences) - 1}, but in the gold file {len(gold.sentences)}, and word"
    with pytest.raises(InputError, match=counts):
        read_predictions(written(tmp_path, gold.sentences[1:], TEXT), gold)


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
def test_a_predicted_relation_is_read_and_not_the_gold_one_beside_it(tmp_path, suffix):
    gold = READINGS["relations"]()
    rows = pd.read_json(written(tmp_path, gold.sentences, RELATION), lines=True)
    rows = rows.assign(prediction=rows.relation.values[::-1], pred_score=0.5)
    if (path := tmp_path / f"answers{suffix}").suffix == ".csv":
        rows[["text", "prediction"]].to_csv(path, index=False)
    else:
        rows.to_json(path, orient="records", lines=True)
    found = [s.annotations[0].label for s in read_predictions(path, gold).sentences]
    assert found == list(rows.prediction) != list(rows.relation)


def test_a_character_that_xml_lacks_is_refused():
    with pytest.raises(InputError, match=r"sentence 3 has the character '\\x01'"):
        as_file([Sentence("3", ("a\x01",), (Annotation("good", category="food"),))], ASPECT)


def test_a_dataset_numbers_its_sentences_so_that_its_keys_stay(tmp_path):
    path = written(tmp_path, [Sentence("x", ("hi",), (Annotation("a"),))], TEXT)
    assert read_file(path).sentences[0].id == "1"


@pytest.mark.parametrize("name", ["texts", "pairs", "relations"])
def test_a_tool_may_answer_with_ids_alone(tmp_path, name):
    reading = READINGS[name]()
    gold = Reading(reading.task, "stored", reading.sentences[:40])
    rows = (f"{s.id}\t{s.annotations[0].label}\n" for s in gold.sentences[::-1])
    (path := tmp_path / "answers.txt").write_text("".join(rows))
    assert read_predictions(path, gold).sentences == gold.sentences
