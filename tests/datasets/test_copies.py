"""Near copies, and the folds and hold-outs that keep them together."""

import hashlib
from random import Random

import pytest

from outclass.datasets.copies import copy_groups
from outclass.datasets.folds import fold_numbers, hold_out, hold_out_share
from outclass.datasets.sampling import shuffled
from outclass.datasets.splits import overlaps
from outclass.runtime.sentences import Annotation, Sentence

SCRIPTS = {
    "latin": ("abcdefghijklmnopqrstuvwxyz", " ", "Hi, "),
    "cyrillic": ("абвгдежзиклмнопрстуфхцчшыэюя", " ", "Привет, "),
    "thai": ("กขคงจฉชซญดตถทนบปผพฟมยรลวสห", "", "สวัสดี"),
    "chinese": ("".join(map(chr, range(0x4E00, 0x4F00))), "", "你好，"),
}


def sentence(text, label="a"):
    return Sentence("", tuple(text.split()), (Annotation(label),))


def texts(count, script="latin"):
    """Seven words each, from a vocabulary so small that most texts share some."""
    letters, space, _ = SCRIPTS[script]
    random = Random(0)
    words = ["".join(random.choices(letters, k=random.randint(2, 6))) for _ in range(80)]
    return [space.join(random.sample(words, 7)) for _ in range(count)]


def with_copies(count):
    forms = ("{}", "{}.", "Hi, {}")
    own = list(enumerate(texts(count)))
    return [sentence(form.format(text), "ab"[n % 2]) for form in forms for n, text in own]


@pytest.mark.parametrize("script", SCRIPTS)
def test_each_text_is_grouped_with_its_variants_and_with_no_other(script):
    greeting = SCRIPTS[script][2]
    variants = [
        str,
        lambda text: f"  {text.upper()}!!",
        lambda text: greeting + text,
        lambda text: f"{text} Sent from my phone",
        lambda text: f"{text} #{sum(map(ord, text))}",
        lambda text: text[:9] + text[10] + text[9] + text[11:],
    ]
    sentences = [sentence(vary(text)) for vary in variants for text in texts(100, script)]
    assert copy_groups(sentences) == [list(range(n, 600, 100)) for n in range(100)]


def test_variants_are_grouped_without_their_original():
    forms = ("Hello, {}", "{} thanks", "Good morning. {} please")
    sentences = [sentence(form.format(text)) for form in forms for text in texts(50)]
    assert copy_groups(sentences) == [list(range(n, 150, 50)) for n in range(50)]


def test_a_shared_signature_makes_no_copies():
    signature = " ".join(texts(5, "cyrillic"))
    assert len(copy_groups([sentence(f"{text} {signature}") for text in texts(200)])) == 200


def test_small_changes_do_not_chain_into_one_group():
    random = Random(0)
    words = ["".join(random.choices("abcdefghijklmnop", k=5)) for _ in range(520)]
    windows = [sentence(" ".join(words[start : start + 20])) for start in range(500)]
    groups = copy_groups(windows)
    assert max(group[-1] - group[0] for group in groups) < 40
    assert len(groups) < 100


def test_only_the_same_letters_join_texts_of_different_labels():
    pairs = [
        ("turn the light on", "on"),
        ("turn the light off", "off"),
        ("Turn the light ON!", "x"),
    ]
    pairs += [("it came 👍", "happy"), ("it came 👎", "angry"), ("?", "x"), ("!", "x")]
    assert copy_groups([sentence(*pair) for pair in pairs]) == [[0, 2], [1], [3], [4], [5], [6]]


@pytest.mark.parametrize("count", [0, 1])
def test_too_few_sentences_to_compare(count):
    assert copy_groups([sentence("a")] * count) == [[0]] * count


def test_near_copies_are_in_the_fold_that_their_original_has_without_them():
    sentences = with_copies(40)
    assert fold_numbers(sentences, 5, 1) == 3 * fold_numbers(sentences[:40], 5, 1)


@pytest.mark.parametrize("part", [lambda s: hold_out(s, 12), lambda s: hold_out_share(s, 0.1)])
def test_no_held_out_sentence_has_a_near_copy_that_remains(part):
    remaining, held = (
        {s.words[-2] + s.words[-3] + s.words[-4] for s in side} for side in part(with_copies(40))
    )
    assert (len(held), len(remaining), held & remaining) == (4, 36, set())


@pytest.mark.parametrize("grouped", [True, False])
def test_without_copies_or_in_the_catalogue_the_parts_are_those_of_stored_runs(grouped):
    sentences = with_copies(40)[: 40 if grouped else 120]
    by_hash = sorted(sentences, key=lambda s: hashlib.sha256(" ".join(s.words).encode()).digest())
    assert set(hold_out(sentences, 7, grouped)[1]) == set(by_hash[:7])
    held = hold_out_share(sentences, 0.1, grouped)[1]
    assert set(held) == set(shuffled(sentences, "held out")[: len(sentences) // 10])


def test_near_copies_across_the_users_own_files_are_counted():
    sentences = with_copies(40)
    exact, near = overlaps({"train": sentences[:30], "test": sentences[28:45] + sentences[110:]})
    assert "word for word: 2 of 27" in exact
    assert "as near copies: 5 of 27" in near
