import pytest
from pydantic import TypeAdapter, ValidationError

from outclass.datasets.spec import DatasetOptions, describe_dataset
from outclass.harness.robustness.choice import Perturbation, Robustness, choose
from outclass.runtime.errors import InputError


def chosen(corpus="sample-relations", **settings):
    return choose(Robustness(**settings), describe_dataset(corpus, DatasetOptions()))


@pytest.mark.parametrize(
    ("engine", "corpus", "names"),
    [
        ("textflint", "sample-ner", "SpellingError AppendIrr CrossCategory OOV"),
        ("textflint", "sample-relations", "SpellingError AppendIrr InsertClause SwapEnt"),
        ("builtin", "sample-aspects", "typos distractor"),
    ],
)
def test_the_default_is_all_that_suit_the_task(engine, corpus, names, server):
    perturbations, unsuitable = chosen(corpus, engine=engine)
    assert [each.name for each in perturbations] == names.split()
    assert (unsuitable, server.requests) == ({}, [])


def test_a_named_one_that_does_not_suit_comes_with_its_reason():
    (only,), unsuitable = chosen(transformations=["swap-entity", "typos", "typos"])
    assert only.name == "typos"
    assert unsuitable == {"swap-entity": "it is for the task ner, not relation"}


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"transformations": ["typo"]}, "Did you mean 'typos'"),
        ({"transformations": ["OOV"]}, "Set 'engine: textflint'"),
        ({"transformations": []}, "at least 1"),
        ({"engine": "flint", "transformations": ["OOV"]}, "'builtin' or 'textflint'"),
        ({"lists": {"clause": __file__}}, "Did you mean 'clauses'"),
        ({"lists": {"clauses": "missing.tsv"}}, "there is no file"),
    ],
)
def test_bad_settings_are_refused(settings, advice):
    with pytest.raises(ValidationError, match=advice):
        Robustness(**settings)


def test_the_key_follows_content_and_not_paths(tmp_path):
    def keys(file, text, **settings):
        (tmp_path / file).write_text(text)
        perturbations, _ = chosen(lists={"clauses": tmp_path / file}, **settings)
        adapter = TypeAdapter(set[Perturbation])
        assert adapter.validate_json(adapter.dump_json({*perturbations})) == {*perturbations}
        return {(each.name, each.key) for each in perturbations}

    first = keys("a", "*\tas said")
    assert first == keys("b", "*\tas said")
    assert [name for name, _ in first - keys("a", "*\tas told")] == ["insert-clause"]
    assert not first & keys("a", "*\tas said", seed=1)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("clauses", "*\tfine\nno tab here", "list:2: .* a tab"),
        ("misspellings", "\nalone", "list:2: .* misspellings"),
        ("arguments", "Kim", "list:1: .* its type"),
        ("arguments", '{\n"PERSON": [', "list:2: this is not JSON"),
        ("arguments", '{"PERSON": "Kim"}', "not lists of names"),
        ("arguments", '{"PERSON": [" "]}', "missing or empty"),
        ("endings", " \n", "empty"),
    ],
)
def test_a_faulty_list_is_refused_when_planning(tmp_path, name, text, message):
    (tmp_path / "list").write_text(text)
    with pytest.raises(InputError, match=message):
        chosen(engine="textflint", lists={name: tmp_path / "list"})
