from outclass.datasets.spec import DatasetOptions, describe_dataset, load_dataset


def test_the_released_parses_belong_to_the_tasks_own_sentences(corpora, tmp_path):
    plain, parsed = (
        load_dataset(f"semeval2010-{name}", DatasetOptions(), tmp_path)
        for name in ("task8", "corenlp")
    )
    assert describe_dataset(parsed.name, DatasetOptions()).parsed
    released = [
        line.split("\t")
        for name in ("train", "test")
        for line in (corpora / f"semeval2010-corenlp/{name}.txt").read_text().splitlines()
    ]
    for split, sentences in plain.splits.items():
        assert [s.id for s in parsed.splits[split]] == [s.id for s in sentences]
        for sentence in parsed.splits[split]:
            (relation,), (*arguments, label, _) = (
                sentence.annotations,
                released[int(sentence.id) - 1],
            )
            assert relation.label.lower() == label.lower()
            assert ["".join(sentence.text_of(span)) for span in relation.spans] == [
                argument.replace(" ", "") for argument in arguments
            ]
            assert len(sentence.parse.heads) == len(sentence.words)
