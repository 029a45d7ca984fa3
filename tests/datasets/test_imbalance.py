import pytest

from outclass.datasets.partitions import EntityCounts
from outclass.datasets.spec import DatasetOptions, load_dataset
from outclass.runtime.errors import InputError
from outclass.runtime.tags import to_tags


@pytest.mark.parametrize("corpus", ["conll2003", "ncbi-disease", "s800"])
def test_the_papers_shares_are_reached(corpora, corpus, tmp_path):
    train = load_dataset(corpus, DatasetOptions(accept_terms=True), tmp_path).splits["train"]
    counts = EntityCounts(train)
    for size in (50, 500):
        for share in (0.01, 0.02, 0.05, 0.1):
            chosen = counts.sample(size, share, partition=0)
            tags = [tag for number in chosen for tag in to_tags(train[number])]
            assert len(set(chosen)) == size
            assert 1 - tags.count("O") / len(tags) == pytest.approx(share, rel=0.05)
            assert chosen == counts.sample(size, share, 0) != counts.sample(size, share, 1)


@pytest.mark.parametrize(("size", "share"), [(50, 0.9), (150, 0.01), (200, 0.02)])
def test_a_share_out_of_reach_ends_with_the_nearest(size, share, tmp_path):
    counts = EntityCounts(load_dataset("sample-ner", DatasetOptions(), tmp_path).splits["train"])
    with pytest.raises(InputError, match=r"the nearest in 500 attempts was 0\.\d+"):
        counts.sample(size, share, partition=0)
