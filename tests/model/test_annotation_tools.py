"""What annotation tools are given, and that it is read back after they have exported it."""

import json
from dataclasses import replace

import pytest

from outclass.formats import ReadOptions, read_file
from outclass.formats.unlabelled import read_passages
from outclass.model.annotation_tools import doccano, label_studio
from outclass.model.suggest import new_items
from outclass.runtime.errors import InputError
from outclass.runtime.raw_text import Passage, request
from outclass.runtime.segments import segment
from outclass.runtime.sentences import Annotation, Sentence, Span, fingerprint
from outclass.runtime.tasks import ASPECT, MULTI_LABEL, NER, RELATION, TEXT

CASES = {
    "entities": (NER, None, "🎉🎉 Tilda left\tBergen"),
    "text": (TEXT, None, ' is it "late"? '),
    "pair": (TEXT, None, "it rains\tit is wet"),
    "relation": (RELATION, None, "a <e2>spark</e2><e1>fire</e1> began"),
    "term": (ASPECT, "terms", "the <aspect>green tea</aspect> was cold"),
    "category": (ASPECT, "categories", "the tea was cold\tfood"),
}


def passage(*arguments, **keywords):
    return next(iter(request(*arguments, **keywords).passages), None)


def item(case):
    task, aspects, text = CASES[case]
    raw = passage(text, task, aspects, segment)
    answers = tuple(replace(one, label="good") for one in raw.sentence.annotations)
    entities = Annotation("PER", (Span(2, 3),)), Annotation("LOC", (Span(4, 5),))
    return replace(raw, sentence=replace(raw.sentence, annotations=answers or entities))


def accepted(tasks):
    """Label Studio's export, once someone has submitted each prediction as it is."""
    done = [{"data": one["data"], "annotations": one["predictions"]} for one in json.loads(tasks)]
    return json.dumps(done)


@pytest.mark.parametrize("case", CASES)
def test_both_forms_are_read_back(case, tmp_path):
    (task, aspects, _), given, file = CASES[case], item(case), tmp_path / "next.json"
    for written in (doccano([given], task), accepted(label_studio([given], task))):
        file.write_text(written)
        reading = read_file(file)
        assert (reading.task, reading.aspects, reading.warnings) == (task, aspects, ())
        assert reading.sentences == (given.sentence,)
    for written in (doccano([given], task), label_studio([given], task)):
        file.write_text(written)
        (again,) = read_passages(file, ReadOptions(aspects=aspects, predicting=task))
        assert again.sentence.words == given.sentence.words


def test_doccano_counts_an_emoji_twice_and_label_studio_once():
    given = [item("entities")]
    assert json.loads(doccano(given, NER))["label"] == [[5, 10, "PER"], [16, 22, "LOC"]]
    (task,) = json.loads(label_studio(given, NER))
    assert task["predictions"][0]["result"][0] == {
        "id": "1-1",
        "from_name": "label",
        "to_name": "text",
        "type": "labels",
        "value": {"start": 3, "end": 8, "text": "Tilda", "labels": ["PER"]},
    }


def test_a_sentence_of_a_document_comes_alone():
    sentence = Sentence("2", ("Mia", "left"), (Annotation("PER", (Span(0, 1),)),))
    written = doccano([Passage("It rained. Mia left", sentence, ((11, 14), (15, 19)))], NER)
    assert json.loads(written) == {"text": "Mia left", "label": [[0, 3, "PER"]]}


def test_a_long_text_is_known_again_once_it_has_been_labelled(tmp_path):
    pool = [passage(" ".join(f"Bus {number} left Oslo." for number in range(40)), NER)]
    (file := tmp_path / "a.jsonl").write_text(doccano(new_items(pool, lambda key: False)[:30], NER))
    seen = set(map(fingerprint, read_file(file).sentences))
    left = [item.sentence.words[1] for item in new_items(pool, seen.__contains__)]
    assert left == [str(number) for number in range(30, 40)]


@pytest.mark.parametrize(
    ("text", "start", "end", "entity", "warns"),
    [
        ("Tea 🍵 with Mia in Oslo", 12, 15, "Mia", False),
        ("Tea 🍵 with Mia in Oslo", 11, 14, "Mia", False),  # as Python counts
        ("Tea 🍵 with Mia", 11, 14, "Mia", False),
        ("🍵🍵🍵🍵 Mia Ola", 9, 12, "Mia", True),
    ],
)
def test_doccano_offsets_after_an_emoji(tmp_path, text, start, end, entity, warns):
    (file := tmp_path / "a.jsonl").write_text(
        json.dumps({"text": text, "label": [[start, end, "P"]]})
    )
    reading = read_file(file)
    (sentence,) = reading.sentences
    assert sentence.text_of(sentence.annotations[0].spans[0]) == (entity,)
    assert bool(reading.warnings) == warns


def test_a_category_may_be_the_label_but_is_never_mixed_with_terms(tmp_path):
    file = tmp_path / "a.jsonl"
    file.write_text(doccano([item("category")], ASPECT))
    reading = read_file(file, ReadOptions(columns={"label": "aspect_category"}))
    assert reading.sentences[0].annotations == (Annotation("food"),)
    file.write_text(doccano([item("category"), item("term")], ASPECT))
    with pytest.raises(InputError, match=r"a\.jsonl:2: aspect terms and categories are mixed"):
        read_file(file)


def test_a_text_may_be_given_several_labels_or_none(tmp_path):
    given = []
    for number, labels in enumerate([("card", "fee"), (), ("fee",)], start=1):
        raw = passage(f"text {number}", MULTI_LABEL)
        sentence = Sentence(str(number), raw.sentence.words, tuple(map(Annotation, labels)))
        given.append(replace(raw, sentence=sentence))
    for written in (doccano(given, MULTI_LABEL), accepted(label_studio(given, MULTI_LABEL))):
        (tmp_path / "next.json").write_text(written)
        reading = read_file(tmp_path / "next.json")
        assert reading.task == MULTI_LABEL
        assert reading.sentences == tuple(item.sentence for item in given)
