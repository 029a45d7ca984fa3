"""Against TextFlint itself, which is installed on first use."""

import shutil
import subprocess
import sys
import venv

import pytest

from outclass.datasets.storage import read_stored, write_stored
from outclass.harness.robustness import environment
from outclass.harness.robustness import worker as script
from outclass.harness.robustness.checking import Effect, is_intact
from outclass.harness.robustness.environment import environment_stamp
from outclass.harness.robustness.perturbing import Perturbed
from outclass.harness.robustness.process import running_textflint
from outclass.runtime.sentences import Annotation, Sentence, Span

PHRASES = {"beginnings": "Kim says", "endings": "So it goes"}
PHRASE_FILES = {"UT_DATA/beginning.txt": "Kim says", "UT_DATA/proverb.txt": "So it goes"}
SPELLINGS = {"misspellings": "Kim Kym Kimm Kem Kin Kiim\nvisited visted vizited visitd vissited\n"}


@pytest.fixture(scope="module")
def worker():
    with running_textflint() as worker:
        yield worker


def marked(sentence):
    spans = (span for annotation in sentence.annotations for span in annotation.spans)
    return " ".join(sentence.words), [" ".join(sentence.text_of(span)) for span in spans]


@pytest.mark.parametrize(
    ("corpus", "name"),
    [
        *(
            (f"sample-{task}", name)
            for task in ("ner", "relations", "aspects")
            for name in ("SpellingError", "AppendIrr")
        ),
        ("sample-ner", "CrossCategory"),
        ("sample-ner", "OOV"),
        ("sample-relations", "InsertClause"),
        ("sample-relations", "SwapEnt"),  # changes nothing unless spaCy's pipeline is reordered
    ],
)
def test_each_transformation_changes_the_samples_and_breaks_none(run, worker, corpus, name):
    result = run(corpus, name, worker=worker)
    assert len(result.sentences) > result.total / 2
    assert (result.broken, result.engine) == (0, "TextFlint 0.1.0")
    assert len(result.stand_ins) == len(result.resources) + (name == "SwapEnt")


def test_an_argument_at_the_first_word_is_moved(run, worker, sentence):
    clean = sentence("Kim visited Oslo", ("Went", 0, 1, 2, 3))
    sample = {"x": clean.words, "subj": [0, 0], "obj": [2, 2], "y": "Went", "seed": 0}
    (raw,) = worker("AppendIrr", PHRASE_FILES, [sample])
    assert (raw["x"], raw["subj"]) == (["Kim", "says", "Kim", "visited", "Oslo"], [0, 0])
    misplaced = sentence(" ".join(raw["x"]), ("Went", 0, 1, 4, 5))
    assert not is_intact(clean, misplaced, Effect.SURROUND)

    result = run("sample-relations", "AppendIrr", [clean], worker, lists=PHRASES)
    assert result.sentences == (sentence("Kim says Kim visited Oslo", ("Went", 2, 3, 4, 5)),)


def test_longer_arguments_at_the_edges_do_not_stop_the_insertion(run, worker, sentence):
    clean = sentence("Kim Lee flew all the long way to New York", ("Went", 0, 2, 8, 10))
    (changed,) = run("sample-relations", "AppendIrr", [clean], worker, lists=PHRASES).sentences
    assert marked(changed) == (f"Kim says {marked(clean)[0]} So it goes", ["Kim Lee", "New York"])


def test_the_lists_of_names_do_not_run_out(run, worker, sentence):
    clean = [sentence(f"{name} sang", ("PER", 0, 1)) for name in ("Kim", "Lee", "Kim")]
    result = run("sample-ner", "OOV", clean, worker, lists={"oov": "Kim PER\nLee PER\n"})
    assert [each.words[0] for each in result.sentences] == ["Lee", "Kim", "Lee"]
    assert result.stand_ins == ()


def test_a_sentence_on_which_textflint_raises_is_counted(run, worker, sentence):
    clean = [sentence(f"{name} sang", ("PER", 0, 1)) for name in ("Kim", "Lee")]
    result = run("sample-ner", "OOV", clean, worker, lists={"oov": "Kim PER\n"})
    assert (result.origins, result.broken) == ((1,), 1)


def test_adjacent_and_unlisted_entities_stay_and_types_keep_their_names(run, worker, sentence):
    clean = [
        sentence("Nothing to swap"),
        sentence("Kim Oslo on Monday", ("person", 0, 1), ("GPE", 1, 2), ("DATE", 3, 4)),
        sentence("Acme grew", ("ORG", 0, 1)),
    ]
    lists = {"cross-category": "Lee PER\nLa Paz LOC\n"}
    result = run("sample-ner", "CrossCategory", clean, worker, lists=lists)
    expected = sentence("Kim La Paz on Monday", ("person", 0, 1), ("GPE", 1, 3), ("DATE", 4, 5))
    assert (result.sentences, result.origins, result.broken) == ((expected,), (1,), 0)


@pytest.mark.parametrize("name", ["SwapEnt", "InsertClause"])
def test_an_unchanged_success_is_not_counted_as_a_change(run, worker, sentence, name):
    clean = sentence("the smoke came from a fire", ("Cause", 5, 6, 1, 2))
    result = run("sample-relations", name, [clean], worker, lists={"clauses": "ash\tso grey"})
    assert (result.sentences, result.total, result.broken) == ((), 1, 0)


def test_common_nouns_are_swapped_for_names_of_no_type(run, worker, sentence):
    clean = sentence("the smoke came from a fire", ("Cause", 5, 6, 1, 2))
    result = run("sample-relations", "SwapEnt", [clean], worker, lists={"arguments": "gas leak O"})
    expected = sentence("the gas leak came from a gas leak", ("Cause", 6, 8, 1, 3))
    assert result.sentences == (expected,)


def test_clauses_come_from_the_table_and_other_relations_follow(run, worker, sentence):
    clean = sentence("Kim left New York for Acme", ("Left", 2, 4, 0, 1), ("Joined", 0, 1, 5, 6))
    lists = {"clauses": "New York\t, a port,\n"}
    (changed,) = run("sample-relations", "InsertClause", [clean], worker, lists=lists).sentences
    assert marked(changed) == ("Kim left New York , a port , for Acme", marked(clean)[1])


def test_spelling_reaches_entities_but_not_arguments(run, worker, sentence):
    entity = [sentence("Kim sang", ("PER", 0, 1))]
    relation = [sentence("Kim sang Oslo", ("Went", 0, 1, 2, 3))]
    assert run("sample-ner", "SpellingError", entity, worker, lists=SPELLINGS).sentences
    result = run("sample-relations", "SpellingError", relation, worker, lists=SPELLINGS)
    assert (result.sentences, result.broken) == ((), 0)


def test_annotations_without_spans_are_kept(run, worker):
    labels = (Annotation("good", category="food"), Annotation("bad", (Span(0, 1),)))
    clean = [Sentence("1", ("Kim", "visited"), labels)]
    (changed,) = run("sample-aspects", "AppendIrr", clean, worker, lists=PHRASES).sentences
    assert changed.annotations == (labels[0], Annotation("bad", (Span(2, 3),)))


def test_another_process_in_an_awkward_place_gives_the_same_bytes(
    run, worker, sentence, tmp_path, monkeypatch
):
    """Other hash seeds, a cache with TextFlint's name in its path, and a home to leave alone."""
    clean = [sentence(f"Kim visited room {number}") for number in range(30)]
    write_stored(
        run("sample-ner", "SpellingError", clean, worker, lists=SPELLINGS),
        tmp_path / "first",
    )

    built = environment_stamp().parent
    monkeypatch.setenv("OUTCLASS_CACHE", str(tmp_path / "my-textflint-cache"))
    moved = environment_stamp().parent
    venv.create(moved / "venv", symlinks=True)
    (packages,), (few,) = (each.glob("venv/lib/*/site-packages") for each in (built, moved))
    shutil.copytree(packages / "textflint", few / "textflint")
    (few / "others.pth").write_text(f"{packages}\n{(packages / 'borrowed-torch.pth').read_text()}")
    environment.spacy_model().symlink_to(built / "spacy-model")
    environment_stamp().touch()
    (home := tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PYTHONHASHSEED", "123")

    write_stored(run("sample-ner", "SpellingError", clean, lists=SPELLINGS), tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    assert not list(home.rglob("*textflint*"))
    assert not list(home.rglob("huggingface"))
    reseeded = run("sample-ner", "SpellingError", clean, worker, seed=1, lists=SPELLINGS)
    assert reseeded != read_stored(Perturbed, tmp_path / "first")


def test_the_worker_cannot_reach_a_server(server):
    program = (
        "import socket, worker\n"
        f"worker._prepare = lambda _: socket.socket().connect({server.server_address})\n"
        "worker.main()"
    )
    ended = subprocess.run(
        [sys.executable, "-c", program],
        input='["OOV", []]\n',
        cwd=script.__file__.removesuffix("worker.py"),
        capture_output=True,
        text=True,
    )
    assert ended.returncode == 1
    assert "may not use the network" in ended.stderr


def test_a_damaged_environment_is_reported_with_its_remedy(run, tmp_path, monkeypatch):
    monkeypatch.setenv("OUTCLASS_CACHE", str(tmp_path))
    venv.create(environment_stamp().parent / "venv", symlinks=True)
    environment_stamp().touch()
    with pytest.raises(RuntimeError, match=r"(?s)delete .*No module named 'textflint'"):
        run("sample-ner", "AppendIrr")
