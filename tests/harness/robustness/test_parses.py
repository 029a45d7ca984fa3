import pytest
from hypothesis import given
from hypothesis import strategies as st

from outclass.harness.robustness.parses import with_parse_of
from outclass.runtime.sentences import Parse, Sentence

CLEAN = Sentence(
    "1",
    ("The", "old", "lamp", "lit", "rooms"),
    parse=Parse((2, 2, 3, -1, 3), ("det", "amod", "nsubj", "ROOT", "dobj")),
)


def carried(words):
    return with_parse_of(CLEAN, Sentence("1", tuple(words))).parse


@pytest.mark.parametrize(
    ("text", "heads", "relations"),
    [
        ("The old lmap lit rooms", (2, 2, 3, -1, 3), "det amod nsubj ROOT dobj"),
        ("The torch lit rooms", (1, 2, -1, 2), "det nsubj ROOT dobj"),
        ("The old lamp lit big halls", (2, 2, 3, -1, 5, 3), "det amod nsubj ROOT dep dobj"),
        ("So The old lamp , mine lit rooms", (1, 3, 3, 6, 3, 3, -1, 6), None),
    ],
)
def test_the_words_that_stay_keep_their_edges(text, heads, relations):
    parse = carried(text.split())
    assert parse.heads == heads
    assert " ".join(parse.relations) == (relations or "dep det amod nsubj dep dep ROOT dobj")


@given(st.lists(st.sampled_from([*CLEAN.words, "new"]), min_size=1, max_size=9))
def test_any_edit_gives_a_tree(words):
    assert -1 in carried(words).heads  # `Parse` itself refuses a cycle
