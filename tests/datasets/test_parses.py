import pytest
from building import about

from outclass.datasets import parser
from outclass.datasets.conllu import Treebank
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import Parse, Sentence

SENTENCE = Sentence("7", ("Mia's", "cat", "sleeps"), (about("Owns", (0, 1), (1, 2)),))
WORDS = [("Mia", 3, "poss"), ("'s", 1, "case"), ("cat", 4, "nsubj"), ("sleeps", 0, "root")]


def treebank(folder, words=WORDS):
    rows = [
        f"{n}\t{w}\t_\t_\t_\t_\t{head}\t{kind}\t_\t_" for n, (w, head, kind) in enumerate(words, 1)
    ]
    (folder / "t.conllu").write_text("\n".join(["# text", "1-2\tMia's" + "\t_" * 8, *rows]))
    return Treebank([folder / "t.conllu"])


def test_a_conllu_parse_brings_its_words_and_the_spans_follow(tmp_path):
    parsed = treebank(tmp_path).attach(SENTENCE)
    assert parsed.parse == Parse((2, 0, 3, -1), ("poss", "case", "nsubj", "root"))
    assert [parsed.text_of(span) for span in parsed.annotations[0].spans] == [
        ("Mia", "'s"),
        ("cat",),
    ]


@pytest.mark.parametrize(
    ("last", "message"),
    [
        (("sleeps", 3, "x"), "cycle"),
        (("sleeps", 9, "x"), "outside"),
        (("sleeps", "_", "x"), ":6: expected"),
        (("ran", 0, "x"), "no parse of sentence 7"),
    ],
)
def test_a_bad_or_missing_parse_is_refused(tmp_path, last, message):
    with pytest.raises(InputError, match=message):
        treebank(tmp_path, [*WORDS[:3], last]).attach(SENTENCE)


def test_spacy_parses_the_given_words_as_one_tree():
    one, two = parser.with_parses(
        [
            Sentence("1", tuple(text.split()))
            for text in ("The cat chased a mouse", "It rains . We stay .")
        ]
    )
    assert one.parse == Parse((1, 2, -1, 4, 2), ("det", "nsubj", "ROOT", "det", "dobj"))
    assert two.parse.heads.count(-1) == 1


def test_without_the_parser_no_tree_is_made_up(monkeypatch):
    monkeypatch.setattr(parser, "parser_folder", lambda: None)
    monkeypatch.setattr(parser, "_pipeline", parser._pipeline.__wrapped__)
    with pytest.raises(InputError, match="outclass install-parser"):
        parser.with_parses([SENTENCE])
