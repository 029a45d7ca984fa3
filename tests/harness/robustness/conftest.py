import pytest

from outclass.datasets.spec import DatasetOptions, describe_dataset, load_dataset
from outclass.harness.robustness.choice import Robustness, choose
from outclass.harness.robustness.perturbing import perturb
from outclass.runtime.sentences import Annotation, Sentence, Span


@pytest.fixture(autouse=True)
def _lists_come_from_loopback(server):
    pass


@pytest.fixture(scope="session")
def sentence():
    """From words and annotations given as (label, start, end, start, end, ...)."""

    def build(text, *annotations):
        made = tuple(
            Annotation(label, tuple(map(Span, ends[::2], ends[1::2])))
            for label, *ends in annotations
        )
        return Sentence("1", tuple(text.split()), made)

    return build


@pytest.fixture
def run(tmp_path):
    """Perturb a sample corpus's test set, or other sentences. Lists are given as their text."""

    def run(corpus, name, sentences=None, worker=None, seed=0, lists=None):
        paths = {each: tmp_path / each for each in lists or {}}
        for each, path in paths.items():
            path.write_text(lists[each])
        engine = "builtin" if name.islower() else "textflint"
        settings = Robustness(engine=engine, transformations=[name], seed=seed, lists=paths)
        (perturbation,), _ = choose(settings, describe_dataset(corpus, DatasetOptions()))
        dataset = load_dataset(corpus, DatasetOptions(), tmp_path)
        sentences = dataset.splits["test"] if sentences is None else sentences
        return perturb(dataset, sentences, perturbation, tmp_path, worker)

    return run
