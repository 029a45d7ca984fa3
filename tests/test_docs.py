import re

import pytest
from projects import ROOT

EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_library_examples_learn(example):
    assert "assert" in example
    exec(example, {})
