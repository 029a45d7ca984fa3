"""What a study's `compare` names."""

import pytest

from outclass.runtime.errors import InputError

RATES = [{"name": "softmax", "training": {"lr": [1.0e-5, 1]}}]


@pytest.mark.parametrize(("high", "low"), [("1", "1.0e-5"), ("1.", "1E-5"), ("+1", ".00001")])
def test_a_variant_is_found_however_its_numbers_are_spelt(project, high, low):
    project.write(heads=RATES, compare=[[{"variant": f"lr={high}"}, {"variant": f"lr={low}"}]])
    found = project.plan().contrasts[0]
    assert (found.candidate, found.reference) == ({"variant": "lr=1.0"}, {"variant": "lr=1e-05"})


def test_a_variants_settings_may_come_in_any_order(project):
    heads = ["softmax", {"name": "softmax", "training": {"lr": 0.5, "warmup": 0.5}}]
    found = []
    for variant in ("lr=0.5, warmup=0.5", "warmup=0.5, lr=0.5"):
        project.write(heads=heads, compare=[[{"variant": variant}, {"variant": ""}]])
        found.append(project.plan().contrasts[0].candidate)
    assert found == [{"variant": "lr=0.5, warmup=0.5"}] * 2


def test_a_variant_that_the_study_lacks_is_refused(project):
    project.write(heads=RATES, compare=[[{"variant": "lr=2"}, {"variant": "lr=1"}]])
    with pytest.raises(InputError, match="the study has no variant 'lr=2'"):
        project.plan()
