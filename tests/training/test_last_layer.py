"""A last layer that learns alone, above a frozen encoder."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from outclass.datasets.spec import DatasetOptions, load_dataset
from outclass.methods.setup import resolve
from outclass.training.steps import fit, quality


@pytest.fixture
def frozen(toy_encoder, tmp_path):
    def trained(baseline, head, corpus="sample-ner", **training):
        dataset = load_dataset("sample", DatasetOptions(corpus=corpus), tmp_path)
        sample = dataset.splits["train"][:40]
        setup = resolve(baseline, head, len(sample), training={"freeze": True, **training})
        fitted = fit(setup, toy_encoder, dataset, sample, 0, vectors=tmp_path / "vectors")
        return fitted.model, dataset, sample

    return trained


def vectors(model, sentences):
    with model.baseline.output.register_forward_hook(lambda _, inputs, output: inputs[0]):
        rows = model.represent(sentences)
    return rows.features.numpy(), rows.gold.numpy()


@pytest.mark.parametrize(
    ("baseline", "corpus"), [("tagger", "sample-ner"), ("text-vectors", "sample-aspects")]
)
@pytest.mark.parametrize("scale", [None, 10])
def test_softmax_is_scikit_learns_logistic_regression(frozen, baseline, corpus, scale):
    model, dataset, sample = frozen(baseline, "softmax", corpus, lr_scale=scale)
    c = 0.02 * len(model.labels) * (scale or 1)
    oracle = LogisticRegression(C=c, tol=1e-8, max_iter=1000).fit(*vectors(model, sample))
    expected = oracle.predict_proba(vectors(model, dataset.splits["dev"])[0])
    found = model.score(dataset.splits["dev"]).probabilities[:, oracle.classes_]
    assert np.abs(found - expected).max() < 0.02


def test_dev_data_chooses_the_penalty_where_the_study_allows_it(frozen):
    def on_dev(**training):
        model, dataset, _ = frozen("tagger", "softmax", **training)
        return quality(dataset, dataset.splits["dev"], model.score(dataset.splits["dev"]))

    each = [on_dev(lr_scale=scale) for scale in (0.01, 0.1, 1, 10, 100)]
    assert on_dev(select_on_dev=True) == pytest.approx(max(each), abs=0.01)
    assert max(each) > on_dev() + 0.02


@pytest.mark.parametrize("head", ["ova-bce", "crf", "comauc", "npair-softmax"])
def test_other_heads_learn_that_most_words_are_no_entities(frozen, head):
    model, dataset, _ = frozen("tagger", head)
    gold = vectors(model, dataset.splits["dev"])[1]
    assert (model.score(dataset.splits["dev"]).decisions[gold == 0] != 0).mean() < 0.1


def test_only_frozen_heads_that_take_steps_have_a_setting_that_changes_their_keys():
    def settings(head, **training):
        setup = resolve("word-vectors", head, 100, training=training)
        return setup.training.model_dump(exclude_none=True)

    assert "bias_lr" in settings("softmax", freeze=True)
    assert "bias_lr" not in settings("softmax") | settings("two-stage")
