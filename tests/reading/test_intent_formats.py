import json

import pytest

from outclass.datasets.spec import DatasetOptions, load_dataset
from outclass.formats import ReadOptions, read_file
from outclass.runtime.errors import InputError
from outclass.runtime.tags import to_tags
from outclass.runtime.tasks import NER, TEXT

LISTS = {
    "oos_test": [["hum a tune", "oos"]],
    "train": [["pay Mia", "pay"], ["lock it", "lock"]],
    "val": [["pay Odo", "pay"]],
    "test": [["lock up", "lock"]],
}


def pairs(sentences):
    return [[" ".join(one.words), one.annotations[0].label] for one in sentences]


def written(folder, files):
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return folder / next(iter(files))


def test_each_split_reads_its_own_lists_and_the_universum_needs_no_training(tmp_path):
    path = written(tmp_path, {"all.json": json.dumps(LISTS)})
    dataset = load_dataset("a", DatasetOptions(train=path, dev=path, test=path), tmp_path)
    expected = [LISTS["train"], LISTS["val"], LISTS["test"] + LISTS["oos_test"]]
    assert list(map(pairs, dataset.splits.values())) == expected
    assert (dataset.universum, dataset.warnings) == ("oos", ())


def test_parallel_files_are_read_line_by_line(tmp_path):
    texts = {"seq.in": "pay Mia\r\n\r\nlock it\r\n\r\n", "label": "\ufeffpay \n\nlock"}
    assert pairs(read_file(written(tmp_path, texts)).sentences) == LISTS["train"]
    tagged = {"a.words": "Mia Lund left\nrain\n", "a.ner": "B-PER I-PER O\nO\n"}
    sentences = read_file(written(tmp_path, tagged)).sentences
    assert list(map(to_tags, sentences)) == [["B-PER", "I-PER", "O"], ["O"]]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"seq.in": "a\nb\nc", "label": "x\ny"}, "3 lines, but label has 2"),
        ({"seq.in": "a\n\nc", "label": "x\ny\nz"}, "seq.in:2: this line has 0 words"),
        ({"seq.in": "pay the bill"}, "labels are missing"),
        ({"a.words": "a\nb c", "a.ner": "O\nO O O"}, "a.words:2: .*2 words.*3 tags"),
        ({"a.words": "a\nb", "a.ner": "B-X\nX"}, "a.ner:2: 'X' is not a tag"),
        ({"a.json": '{"test": [["a", "x"],\n["b"]]}'}, "a.json:2: expected a pair"),
        ({"a.json": '{"train": [["a", "x"]], "tests": []}'}, "Did you mean 'test'"),
        ({"a.json": '{"train": [["a", "x"]], "val": []}'}, "no list of the test split"),
    ],
)
def test_faults_are_named(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read_file(written(tmp_path, files))


def test_a_column_file_may_have_intents_in_its_comments(tmp_path):
    (path := tmp_path / "de.conll").write_text(
        "# text = Regnet's heute?\n# intent = weather/find\n1\tRegnets\tO\n2\theute\tB-time\n\n"
        "# intent: alarm/set\n1\tWeck\tO\n2\tmich\tO\n"
    )
    entities = read_file(path)
    assert entities.task == NER
    assert any("add --task text" in warning for warning in entities.warnings)
    intents = read_file(path, ReadOptions(task=TEXT))
    assert [(s.words, s.annotations[0].label) for s in intents.sentences] == [
        (("Regnet's", "heute", "?"), "weather/find"),
        (("Weck", "mich"), "alarm/set"),
    ]
