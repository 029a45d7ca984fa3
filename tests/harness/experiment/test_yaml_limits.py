import pytest

from outclass.harness.experiment.schema import Experiment
from outclass.harness.experiment.yaml_file import YamlFile
from outclass.runtime.errors import InputError

DOUBLING = "n0: &n0 [z]\n" + "".join(f"n{n + 1}: &n{n + 1} [*n{n}, *n{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (DOUBLING + "? *n40\n: v", "is used as a key"),
        (DOUBLING + "? {inner: *n40}\n: v", "is used as a key"),
        (f"a: &long {'z' * 20_000}\nb: [{'*long, ' * 600}]", "expands beyond the limit"),
        ("name: x\n[a, b]: v", ":2: a list or a mapping is used as a key"),
    ],
    ids=["alias as key", "alias within a key", "long text", "list as key"],
)
def test_keys_and_long_texts_are_within_the_limits(tmp_path, text, expected):
    (path := tmp_path / "experiment.yaml").write_text(text)
    with pytest.raises(InputError, match=expected):
        YamlFile(path)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("name:\u00a0x\nstudies: {}", "Line 1 has a no-break space"),
        ("name: x\ndatasets:\n\u00a0\u00a0mine: {}", "Line 3 has a no-break space"),
        ("```yaml\nname: x\n```", "Line 1 is a Markdown code fence"),
        ("name:\ndatasets: {}", "name: this has no value"),
    ],
)
def test_slips_of_pasting_and_typing_are_named(tmp_path, text, expected):
    (path := tmp_path / "experiment.yaml").write_text(text, "utf-8")
    with pytest.raises(InputError, match=expected):
        YamlFile(path).validate(Experiment)
