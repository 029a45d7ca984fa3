from collections import Counter
from functools import cache
from hashlib import sha256
from pathlib import Path

import pytest
from pydantic import ValidationError

from outclass.datasets.catalogue import catalogue
from outclass.datasets.spec import DatasetOptions, describe_dataset, is_local, load_dataset
from outclass.datasets.storage import (
    encode_sentences,
    read_dataset,
    read_sentences,
    write_stored,
)
from outclass.runtime.errors import InputError

ACCEPTED = DatasetOptions(accept_terms=True)
NOWHERE = Path("no-downloads")
PUBLISHED_SENTENCES = {
    "conll2003": [14041, 3250, 3453],
    "ncbi-disease": [5424, 923, 940],
    "s800": [5733, 830, 1630],
    "semeval2010-task8": [8000 - 800, 800, 2717],
    "mams-acsa": [3149, 400, 400],
    "mams-atsa": [4297, 500, 500],
    "wnut17": [3394, 1009, 1287],
    "crossner-science": [200, 450, 543],
    "clinc150": [15000 + 100, 3000 + 100, 4500 + 1000],
    "banking77": [10003 - 1000, 1000, 3080],
    "nlupp-banking": [523, 621, 927],
    "uner-danish": [4383, 564, 565],
    "xsid-german": [300, 0, 500],
    "conll2003-5shot": [20, 3250, 3453],
    "clinc150-5shot": [5 * 150, 3100, 5500],
    "clinc150-10shot": [10 * 150, 3100, 5500],
    "banking77-5shot": [5 * 77, 1540, 3080],
    "banking77-10shot": [10 * 77, 1540, 3080],
}


@pytest.fixture(scope="module")
def public(corpora):
    @cache
    def load(name):
        if not is_local(name, ACCEPTED, NOWHERE):
            pytest.skip(f"OUTCLASS_DATA lacks {name}")
        return load_dataset(name, ACCEPTED, NOWHERE)

    return load


@pytest.fixture
def own(tmp_path):
    def write(train, test, stem="", **options):
        paths = {"train": tmp_path / f"{stem}train", "test": tmp_path / f"{stem}test"}
        paths["train"].write_text(train)
        paths["test"].write_text(test)
        return DatasetOptions(**paths, **options)

    return write


def relations(*labels):
    return "".join(f'{i}\t"<e1>a</e1> {i} <e2>b</e2>"\n{each}\n' for i, each in enumerate(labels))


def people(number):
    return "".join(f"Mia B-PER\n{index} O\n\n" for index in range(number))


def by_split(dataset, measure):
    return [sum(map(measure, split)) for split in dataset.splits.values()]


@pytest.mark.parametrize(("name", "sentences"), PUBLISHED_SENTENCES.items())
def test_public_corpora_have_their_published_size(public, name, sentences):
    assert by_split(public(name), lambda _: 1) == sentences
    assert list(describe_dataset(name, ACCEPTED).sentences.values()) == sentences
    assert public(name).warnings == () or name in ("uner-danish", "xsid-german")  # with comments
    assert len(public(name).labels) == catalogue()[name].targets


@pytest.mark.parametrize(
    ("name", "key", "content"),
    [
        ("conll2003", "9e5c0151c80d", "1b52fe7b5783"),
        ("ncbi-disease", "1f10f37f8ca1", "a0234fb9725e"),
        ("s800", "9a656d5e0efc", "abbad6278870"),
        ("wnut17", "3e124fda27a9", "2f02c3ee1f36"),
        ("crossner-science", "4327f96a9392", "e82c5260b8f8"),
        ("semeval2010-task8", "4e9bc1fc28ea", "3cd390cc58f2"),
        ("mams-acsa", "c476c5321663", "f1ea17df9aad"),
        ("mams-atsa", "73f0e0c9d447", "920c256ef8a9"),
        ("clinc150", "826a5ece3a8a", "ac9bd5254484"),
        ("banking77", "66d110bbc8e3", "472d31aca8f9"),
        ("sample-ner", "8b018cfda658", "0283c61dc769"),
        ("sample-relations", "4c2b24a8b804", "e384c331a466"),
        ("sample-aspects", "16e1eeae30a5", "5054407ef902"),
    ],
)
def test_stored_runs_keep_their_keys_and_their_words(public, name, key, content):
    """A public corpus's key comes from its checksums, so it would not notice other words."""
    assert describe_dataset(name, ACCEPTED).digest.startswith(key)
    splits = public(name).splits.values()
    assert sha256(b"".join(map(encode_sentences, splits))).hexdigest().startswith(content)


def test_public_corpora_have_their_published_tokens_and_labels(public):
    def tokens(name):
        return by_split(public(name), lambda sentence: len(sentence.words))

    def annotations(name):
        return by_split(public(name), lambda sentence: len(sentence.annotations))

    assert tokens("conll2003") == [203621, 51362, 46435]
    assert tokens("ncbi-disease") == [135701, 23969, 24497]
    assert annotations("conll2003")[2] == 5648
    assert annotations("mams-acsa") == [7090, 888, 901]
    assert annotations("mams-atsa") == [11186, 1332, 1336]
    assert len(public("semeval2010-task8").labels) == 18
    assert len(public("crossner-science").labels) == 17
    train = public("mams-acsa").splits["train"]
    polarities = Counter(each.label for sentence in train for each in sentence.annotations)
    assert round(polarities["neutral"] / 7090, 3) == 0.434


@pytest.mark.parametrize("name", ["sample-ner", "sample-relations", "sample-aspects"])
def test_samples_load_cleanly_and_survive_storage(name, tmp_path):
    info = describe_dataset(name, DatasetOptions())
    assert info.demonstration
    assert info.sentences == catalogue()[name].sentences == {"train": 200, "dev": 30, "test": 70}
    dataset = load_dataset(name, DatasetOptions(), NOWHERE)
    assert dataset.warnings == ()
    write_stored(dataset, tmp_path / "dataset.json")
    assert read_dataset(tmp_path / "dataset.json") == dataset
    write_stored(dataset.splits["dev"], tmp_path / "dev.json")
    assert read_sentences(tmp_path / "dev.json") == dataset.splits["dev"]


def test_the_aspect_sample_has_a_layer_of_categories():
    options = DatasetOptions(corpus="sample-aspects", aspects="categories")
    train = load_dataset("x", options, NOWHERE).splits["train"]
    assert all(each.category and not each.spans for one in train for each in one.annotations)
    terms = describe_dataset("sample-aspects", DatasetOptions())
    assert describe_dataset("x", options).digest != terms.digest


@pytest.mark.parametrize("name", ["conll2003", "conll2003-5shot", "s800"])
def test_restricted_corpora_show_their_terms_and_are_not_quoted(name):
    with pytest.raises(InputError, match=r"(?s)Terms: .*licence.*accept.terms"):
        describe_dataset(name, DatasetOptions())
    assert not describe_dataset(name, ACCEPTED).quotable


def test_the_digest_follows_content_but_not_names_paths_or_layout(own):
    first = describe_dataset("a", own(people(3), "Ada B-PER")).digest
    assert describe_dataset("b", own(people(3), "Ada\tS-PER\n\n", "other-")).digest == first
    assert describe_dataset("a", own(people(3), "Ada B-LOC")).digest != first
    renamed = describe_dataset("tweets", DatasetOptions(corpus="wnut17"))
    assert renamed.digest == describe_dataset("wnut17", ACCEPTED).digest


def test_a_tenth_is_held_out_whatever_the_test_data(own):
    dataset = load_dataset("a", own(people(30), "Ada B-PER"), NOWHERE)
    train, dev = ({int(each.words[1]) for each in dataset.splits[s]} for s in ("train", "dev"))
    assert dev == {13, 18, 28}  # the smallest of `printf 'Mia N' | sha256sum`
    assert train == set(range(30)) - dev
    changed = load_dataset("a", own(people(30), people(5)), NOWHERE)
    assert changed.splits["dev"] == dataset.splits["dev"]
    assert load_dataset("a", own(people(9), "Ada B-PER"), NOWHERE).splits["dev"] == ()


def test_a_label_missing_from_training_is_kept_with_a_warning(own):
    dataset = load_dataset("a", own("Mia B-PER", "Oslo B-LOC"), NOWHERE)
    assert dataset.labels == ("LOC", "PER")
    assert dataset.warnings == ("test: labels missing from training are still scored: LOC",)


@pytest.mark.parametrize(
    ("labels", "options", "expected"),
    [
        (("Cause(e1,e2)", "Other"), {}, ("semeval-f1", "Other")),
        (("born_in", "no_relation"), {}, ("micro-f1", "no_relation")),
        (("yes", "no"), {"universum": "no", "metric": "accuracy"}, ("accuracy", "no")),
        (("yes", "no"), {}, ("accuracy", "(none)")),
        (("yes", "none"), {"universum": "(none)"}, ("accuracy", "(none)")),
        (("yes", "no"), {"universum": "unsure"}, ("micro-f1", "unsure")),
    ],
)
def test_the_metric_and_universum_follow_the_labels(own, labels, options, expected):
    info = describe_dataset("a", own(relations(*labels), relations(*labels), **options))
    assert (info.metric, info.universum) == expected


@pytest.mark.parametrize(
    ("train", "test", "options", "message"),
    [
        (relations("refund"), relations("x"), {"universum": "refnud"}, "'refund'.*less like"),
        (relations("Other", "NA"), relations("NA"), {}, "Set --universum to one of: NA, Other"),
        (relations("Other"), relations("x"), {"universum": "other"}, "Did you mean 'Other'"),
        (people(1), relations("Other"), {}, "test: this file's task is relation"),
        (people(1), people(1), {"task": "aspect"}, "task ner, not aspect"),
        (people(1), people(1), {"metric": "accuracy"}, "does not suit"),
        ("runs O", people(1), {}, "no labels to learn from"),
    ],
)
def test_doubtful_own_data_is_refused(own, train, test, options, message):
    with pytest.raises(InputError, match=message):
        describe_dataset("a", own(train, test, **options))


def test_options_that_cannot_work_are_refused():
    with pytest.raises(InputError, match="Did you mean 'wnut17'"):
        describe_dataset("wnut", DatasetOptions())
    with pytest.raises(InputError, match="does not fit"):
        describe_dataset("mams-acsa", DatasetOptions(aspects="terms"))
    with pytest.raises(ValidationError, match="needs a 'train' file"):
        DatasetOptions(test="a")
    with pytest.raises(ValidationError, match="not both"):
        DatasetOptions(corpus="wnut17", train="a", test="b")
