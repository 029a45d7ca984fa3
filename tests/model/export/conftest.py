from dataclasses import replace

import pytest

from outclass.datasets.spec import DatasetOptions, load_dataset
from outclass.methods.setup import resolve
from outclass.runtime.sentences import Annotation
from outclass.runtime.tasks import TEXT
from outclass.training.steps import fit


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """A corpus for each way in which a baseline can be asked about a sentence."""

    def load(name, **options):
        return load_dataset(name, DatasetOptions(**options), tmp_path_factory.getbasetemp())

    categories = load("sample-aspects", aspects="categories")
    texts = {
        name: tuple(
            replace(one, annotations=(Annotation(one.annotations[0].label),), second=one.words[:n])
            for n, one in enumerate(split)
            if one.annotations
        )
        for name, split in categories.splits.items()
    }
    return {
        "ner": load("sample-ner"),
        "relations": load("sample-relations"),
        "terms": load("sample-aspects", aspects="terms"),
        "categories": categories,
        "texts": replace(categories, task=TEXT, splits=texts),
    }


@pytest.fixture(scope="session")
def train(samples, toy_encoder):
    def train(baseline, head, corpus="ner", encoder=toy_encoder, options=None, **training):
        dataset, schedule = samples[corpus], {"epochs": 4, "lr": 1e-2, "head_lr": 2e-2}
        training = schedule | {"batch_size": 12, "dev_size": 8} | training
        setup = resolve(baseline, head, 24, head_options=options, training=training)
        return fit(setup, encoder, dataset, dataset.splits["train"][:24], 0).model.eval()

    return train


@pytest.fixture(scope="session")
def tagger(train):
    return train("tagger", "softmax", epochs=30)
