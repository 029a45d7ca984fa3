import json
import re
from html import unescape

import pytest
from made_up import RUN, add_table, grid, runs, section_of, store

from outclass.reporting.page.disagreements import browser
from outclass.reporting.page.render import draw_report
from outclass.runtime.errors import InputError

AWKWARD = '</script><b>"it\'s"&amp;'


def note(label, *spans, category=None):
    return {"label": label, "spans": spans, "category": category}


def case(sentence, text, gold, predictions):
    shared = RUN | {"sentence": sentence, "text": text, "gold": json.dumps(gold)}
    return [
        shared | {"head": head, "predicted": json.dumps(said), "correct": int(said == gold)}
        for head, said in predictions.items()
    ]


def stored(folder, rows):
    heads = dict.fromkeys(row["head"] for row in rows)
    return add_table(store(folder, runs(*grid(heads))), "disagreements", rows)


def browse(folder, rows):
    return browser(section_of(stored(folder, rows)), folder / "tables")


def test_nested_and_wrong_entities_are_marked(tmp_path):
    bank, town = note("ORG", (1, 4)), note("LOC", (3, 4))
    said = {"softmax": [bank, town], "adb": [town, bank], "crf": [note("PER", (3, 4))]}
    found = browse(tmp_path, case(7, "the Bank of Leeds shut", [bank, town], said))
    (shown,) = found.cases
    assert shown.gold.phrases == [
        ("the", False, False, []),
        ("Bank of", True, False, []),
        ("Leeds", True, False, ["ORG", "LOC"]),
        ("shut", False, False, []),
    ]
    assert shown.predictions[2].phrases[1] == ("Leeds", True, True, ["PER"])
    assert [answer.opinion for answer in shown.predictions] == [0, 0, 1]
    assert found.first_pair == (0, 2)


def test_relations_show_their_direction_and_categories_their_name(tmp_path):
    owns, good = note("owns", (0, 1), (2, 3)), note("good", category="food")
    rows = case(
        0, "Ada has Rex", [owns], {"softmax": [owns], "crf": [note("owns", (2, 3), (0, 1))]}
    )
    rows += case(1, "Fine soup", [good], {"softmax": [good], "crf": []})
    labels = [[said.labels for said in c.predictions] for c in browse(tmp_path, rows).cases]
    assert labels == [[["owns: Ada → Rex"], ["owns: Rex → Ada"]], [["food: good"], ["no label"]]]


def test_user_text_stays_text_and_nothing_needs_the_script(tmp_path):
    gold = [note(AWKWARD, (0, 1), category=AWKWARD), note(AWKWARD, (0, 1), (1, 2))]
    rows = case(0, f"{AWKWARD} {AWKWARD}", gold, {"softmax": [], AWKWARD: gold})
    page = draw_report(stored(tmp_path, rows)).read_text()
    assert page.count("</script>") == 1
    assert '<b>"' not in page
    assert {unescape(text) for text in re.findall(r"<mark>(.*?)</mark>", page)} == {AWKWARD}
    assert re.findall(r"<(\w+)[^<>]* hidden", page) == ["form"]


@pytest.mark.parametrize(
    ("said", "message"), [([3], "not a list of annotations"), ([note("A", (0, 9))], "outside")]
)
def test_damage_is_named(tmp_path, said, message):
    with pytest.raises(InputError, match=f"'predicted' of crf on sentence 4 .*{message}"):
        browse(tmp_path, case(4, "Hello", [], {"softmax": [], "crf": said}))
