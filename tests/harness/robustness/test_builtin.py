from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outclass.datasets.dataset import Dataset
from outclass.datasets.storage import read_stored, write_stored
from outclass.harness.robustness import builtin
from outclass.harness.robustness.choice import Perturbation
from outclass.harness.robustness.perturbing import Perturbed, perturb
from outclass.runtime.errors import InputError
from outclass.runtime.sentences import Annotation, Sentence, Span
from outclass.runtime.tasks import TASKS

WORDS = st.sampled_from(["a", "the", "river", "Oslo", "aaaa", "naïve", "ÉCOLE", ".", "1999"])


@st.composite
def sentences(draw, span_counts):
    """Spans may touch, nest, cross and coincide."""
    words = tuple(draw(st.lists(WORDS, min_size=1, max_size=12)))
    ends = st.sets(st.integers(0, len(words)), min_size=2, max_size=2)
    span = ends.map(lambda pair: Span(*sorted(pair)))
    spans = st.sampled_from(span_counts).flatmap(lambda count: st.tuples(*[span] * count))
    annotation = st.builds(Annotation, st.sampled_from(["gene", "Owns"]), spans, st.none())
    return Sentence("1", words, tuple(draw(st.lists(annotation, max_size=3))))


def spans_in(sentence):
    return [span for annotation in sentence.annotations for span in annotation.spans]


def context(sentence):
    inside = {i for span in spans_in(sentence) for i in range(span.start, span.end)}
    return [word for i, word in enumerate(sentence.words) if i not in inside]


@pytest.mark.parametrize(
    ("name", "task", "span_counts"),
    [
        ("typos", "aspect", [0, 1, 2]),
        ("distractor", "aspect", [0, 1, 2]),
        ("swap-entity", "ner", [1]),
        ("insert-clause", "relation", [2]),
        ("swap-argument", "relation", [2]),
    ],
)
@given(data=st.data(), seed=st.integers(0, 9))
def test_annotations_stay_intact(name, task, span_counts, data, seed):
    clean = tuple(data.draw(st.lists(sentences(span_counts), min_size=1, max_size=4)))
    dataset = Dataset("made-up", TASKS[task], "micro-f1", "O", {"train": clean})
    result = perturb(dataset, clean, Perturbation("builtin", name, seed, (), ""), Path())
    known = {(a.label, s.text_of(span)) for s in clean for a in s.annotations for span in a.spans}
    assert result.broken == 0
    for origin, new in zip(result.origins, result.sentences, strict=True):
        old = clean[origin]
        assert new.words != old.words
        assert [a.label for a in new.annotations] == [a.label for a in old.annotations]
        if name.startswith("swap"):
            assert context(new) == context(old)
            assert {(a.label, new.text_of(s)) for a in new.annotations for s in a.spans} <= known
        else:
            assert [*map(new.text_of, spans_in(new))] == [*map(old.text_of, spans_in(old))]


@pytest.mark.parametrize(
    ("corpus", "name"),
    [
        ("sample-aspects", "typos"),
        ("sample-aspects", "distractor"),
        ("sample-ner", "swap-entity"),
        ("sample-relations", "insert-clause"),
        ("sample-relations", "swap-argument"),
    ],
)
def test_a_set_depends_on_its_seed_alone_and_is_read_back(run, tmp_path, corpus, name):
    result = run(corpus, name)
    write_stored(result, tmp_path / "set.json")
    assert len(result.sentences) > result.total / 2
    assert (
        read_stored(Perturbed, tmp_path / "set.json")
        == run(corpus, name)
        != run(corpus, name, seed=1)
    )
    assert "textflint" not in (tmp_path / "set.json").read_text().lower()


def test_a_sentence_is_perturbed_alike_in_any_test_set(run, sentence):
    clean = [sentence("first little sentence here"), sentence("another little sentence there")]
    alone = run("sample-ner", "typos", clean[1:])
    assert alone.sentences == run("sample-ner", "typos", clean).sentences[1:]


def test_the_users_names_are_used(run, sentence):
    clean = [sentence("No names"), sentence("p53 binds DNA", ("gene", 0, 1), ("acid", 2, 3))]
    result = run("sample-ner", "swap-entity", clean, lists={"entities": '{"gene": ["BRCA 1"]}'})
    assert result.sentences == (sentence("BRCA 1 binds DNA", ("gene", 0, 2), ("acid", 3, 4)),)
    assert result.origins == (1,)


def test_what_an_engine_breaks_is_dropped_and_counted(run, sentence, monkeypatch):
    monkeypatch.setattr(builtin, "annotated_words", lambda _: set())
    clean = [sentence("Oslo", ("LOC", 0, 1)), sentence("rain"), sentence("a")]
    result = run("sample-ner", "typos", clean)
    assert (result.origins, result.broken, result.total) == ((1,), 1, 3)


def test_a_damaged_set_is_refused(tmp_path):
    (tmp_path / "set.json").write_text('{"sentences": [')
    with pytest.raises(InputError, match="damaged"):
        read_stored(Perturbed, tmp_path / "set.json")
