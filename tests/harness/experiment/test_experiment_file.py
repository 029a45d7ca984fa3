import shutil
from itertools import permutations

import pytest

from outclass.datasets.sampling import fixed_sample, partition
from outclass.harness.experiment.caveats import score_warnings
from outclass.harness.experiment.description import notes
from outclass.harness.experiment.power import power_warnings
from outclass.runtime.errors import InputError

GOOD = """\
name: trial
datasets:
  sample-ner:
studies:
  main:
    datasets: [sample-ner]
    baselines: [tagger]
    heads: [softmax]
    sizes: [10]
"""


def plan_of(project, text):
    project.file.write_text(text)
    return project.plan()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("sizes", "sises", r":9: studies.main.sises: unknown key 'sises'. Did you mean 'sizes'"),
        ("[softmax]", "[sofmax]", r":8: .*unknown head 'sofmax'. Did you mean 'softmax'"),
        ("[softmax]", "[{name: coolu, dimensions: 2}]", r":8: .*Did you mean 'dimension'"),
        ("[softmax]", "[{name: coolu, dimension: 0}]", r":8: .*coolu: dimension: "),
        ("[softmax]", "[softmax, softmax]", r":8: .*listed twice"),
        ("[10]", "[10, half]", r":9: .*or 'all', not 'half'"),
        ("[10]", "[10]\n    sizes: [20]", r":10: the key 'sizes' appears twice"),
        ("[10]", "[10]\n    reference: crf", r"has no head 'crf'"),
        ("[10]", "[10]\n    training: {epocs: 2}", r":10: .*Did you mean 'epochs'"),
        ("[10]", "[10]\n    partitions: 1000\n    seeds: 1000", r"1,000,000 runs; the limit"),
        ("[10]", "[10", r"not valid YAML"),
        ("[10]", "[9999]", r"nothing can run.\n.*only 200 training sentences"),
        ("[sample-ner]", "[sample-nre]", r":6: .*Did you mean 'sample-ner'"),
        ("sample-ner", "conll2003", r":3: (.|\n)*accept_terms: true"),
        ("trial", "my trial", r":1: .*cannot name a file"),
        ("trial", "it's", r":1: .*cannot name a file"),
        ("trial", "trial\nencoder: ./nowhere", r":2: encoder: there is no folder"),
        ("name: trial\n", "", r"'name' is missing"),
        ("trial", "&a [*a]", r"expands beyond the limit"),
        (GOOD, "just text", r":1: expected keys"),
    ],
)
def test_bad_input_names_its_line_and_remedy(project, old, new, message):
    with pytest.raises(InputError, match=message):
        plan_of(project, GOOD.replace(old, new))


def test_yaml_types_do_not_surprise(project):
    record = '{}\t"A <e1>cat</e1> sat on a <e2>mat</e2>."\n{}\nComment:\n\n'
    (project.folder / "r.txt").write_text(record.format(1, "no") + record.format(2, "yes"))
    text = GOOD.replace("sample-ner:", "sample-ner: {train: r.txt, test: r.txt, universum: no}")
    text = text.replace("tagger", "entity-marker").replace("[10]", "all\n    training: {lr: 2e-5}")
    plan = plan_of(project, text)
    assert plan.datasets["sample-ner"].universum == "no"
    assert {run.spec.setup.training.lr for run in plan.runs.values()} == {2e-5}


def test_a_sweep_expands_and_unsuitable_pairs_are_skipped_with_reasons(project):
    plan = project.write(
        {"sample-ner": {}, "sample-relations": {}},
        baselines=["tagger", "entity-marker"],
        heads=["crf", {"name": "coolu", "dimension": [4, 10], "components": 2}],
        sizes=[10, "all", 5000],
        partitions=3,
    ).plan()
    assert len(plan.runs) == (3 + 2) * 2 * 3
    assert {entry.cell.variant for entry in plan.entries} == {"", "dimension=4", "dimension=10"}
    reasons = {skipped.what: skipped.reason for skipped in plan.skipped}
    assert len(reasons) == 5
    assert "labels tokens" in reasons["crf on entity-marker for sample-relations"]
    assert "With 3 pairs and Holm's correction over 4 comparisons" in power_warnings(plan)[0]


def test_keys_follow_content_and_not_names_paths_or_layout(project):
    data = project.folder / "a.conll"
    data.write_text("Mia B-PER\nruns O\n\nOslo B-LOC\n")

    def keys(name="own", file="a.conll", top=None, **study):
        datasets = {name: {"train": file, "test": file}}
        return set(project.write(datasets, top, sizes=["all"], **study).plan().runs)

    original = keys()
    shutil.copytree(project.encoder, project.folder / "moved")
    (project.folder / "b.conll").write_bytes(data.read_bytes().replace(b"\n", b"\r\n"))
    assert (
        keys("renamed", "b.conll", {"threads": 2, "name": "other", "encoder": "moved"}) == original
    )
    assert keys(baselines={"name": "tagger", "dropout": "1e-1"}) == original
    assert keys(seeds=2) > original
    assert not keys(training={"epochs": 3}) & original
    (project.folder / "moved" / "config.json").write_text("{}")
    assert not keys(top={"encoder": "moved"}) & original
    data.write_text("Mia B-ORG\nruns O\n\nOslo B-LOC\n")
    assert not keys() & original


def test_studies_share_runs(project):
    plan = plan_of(
        project, GOOD + GOOD[GOOD.index("  main") :].replace("main", "again") + "    test_size: 5\n"
    )
    assert (len(plan.runs), len(plan.entries)) == (5, 10)
    assert [one.key for one in plan.entries[0].run.evaluations] == ["test", "test-5"]


def test_samples_are_nested_and_fixed_for_ever():
    assert partition(range(100), 20, 0)[:5] == partition(range(100), 5, 0) == [9, 98, 38, 29, 52]
    assert partition(range(100), 5, 1) != partition(range(100), 5, 0)
    assert fixed_sample(range(100), 5) == [4, 15, 16, 24, 59]


def test_an_ensemble_of_each_variant_meets_its_single_run(project):
    plan = project.write(heads=[{"name": "coolu", "dimension": [2, 4]}], ensemble=2).plan()
    pairs = [(c.candidate.get("variant"), c.reference.get("variant")) for c in plan.contrasts]
    assert pairs[1:] == [(f"dimension={n}, ensemble=2", f"dimension={n}") for n in (2, 4)]


def test_comparisons_on_different_datasets_are_not_corrected_together(project):
    datasets = {"sample-ner": {}, "sample-relations": {}, "sample-aspects": {}}
    baselines = ["tagger", "entity-marker", "classifier"]
    project.write(datasets, baselines=baselines, heads=["softmax", "coolu", "oecc"], partitions=3)
    assert "over 2 comparisons" in power_warnings(project.plan())[0]


def test_scoring_on_the_dev_sentences_that_chose_is_warned_of(project):
    warnings = score_warnings(project.write(heads=["softmax", "oecc"], evaluate_on="dev").plan())
    assert [warning[:16] for warning in warnings if "too high" in warning] == ["Study main: oecc"]


@pytest.mark.parametrize(
    ("baseline", "parses", "declared"),
    [("a-gcn", "[]", True), ("a-gcn", "own.conllu", False), ("entity-marker", "[]", False)],
)
def test_the_parser_is_declared_where_it_stands_in(project, baseline, parses, declared):
    (project.file.parent / "own.txt").write_text(
        '1\t"<e1>Ada</e1> <e2>Bo</e2>"\nKnows(e1,e2)\n\n2\t"<e1>Bo</e1> <e2>Ada</e2>"\nOther\n'
    )
    row = "{}\t{}\t_\t_\t_\t_\t{}\tdep\t_\t_\n".format
    trees = [row(1, first, 0) + row(2, second, 1) for first, second in permutations(["Ada", "Bo"])]
    (project.file.parent / "own.conllu").write_text("\n".join(trees))
    dataset = f"own: {{train: own.txt, test: own.txt, parses: {parses}}}"
    text = GOOD.replace("sample-ner:", dataset).replace("sample-ner", "own")
    found = notes(plan_of(project, text.replace("tagger", baseline).replace("[10]", "[all]")))
    assert found == ["In a-gcn, spaCy's parses stand in where the data has none."] * declared
