import pytest

from outclass.datasets.spec import DatasetOptions, load_dataset
from outclass.formats import read_file
from outclass.runtime.errors import InputError
from outclass.runtime.tags import to_tags


def document(*sentences):
    blocks = [
        "".join(f"nw/x 0 {i} {word} NN * - - - - {mark} -\n" for i, (word, mark) in enumerate(rows))
        for rows in sentences
    ]
    return "#begin document (nw/x); part 000\n" + "\n".join(blocks) + "\n#end document\n"


ROWS = [("Mia", "(PERSON*"), ("de", "*"), ("Vos", "*)"), ("#", "*"), ("Oslo", "(GPE)")]


def test_a_folder_is_read_and_cut_to_its_subset(tmp_path):
    for name in ("a/1.v4_gold_conll", "b/c/2.gold_conll"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(document(ROWS, ROWS[3:]))
    sentences = read_file(tmp_path).sentences
    assert [len(sentence.words) for sentence in sentences] == [5, 2, 5, 2]
    assert to_tags(sentences[0]) == ["B-PERSON", "I-PERSON", "I-PERSON", "O", "B-GPE"]
    options = DatasetOptions(train=tmp_path, dev=tmp_path, test=tmp_path, subset={"train": 3})
    assert [len(split) for split in load_dataset("o", options, tmp_path).splits.values()] == [
        3,
        4,
        4,
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (ROWS[:2], ":2: .*never closed"),
        (ROWS[1:], ":3: column 11"),
        ([ROWS[0], ROWS[4]], ":3: column 11"),
    ],
)
def test_unbalanced_brackets_name_their_line(tmp_path, rows, message):
    (tmp_path / "x.gold_conll").write_text(document(rows))
    with pytest.raises(InputError, match=message):
        read_file(tmp_path / "x.gold_conll")
