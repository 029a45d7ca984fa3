import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora; the tests that need it skip without it."""
    folder = os.environ.get("OUTCLASS_DATA")
    if not folder:
        pytest.skip("OUTCLASS_DATA does not name a folder of corpora")
    return Path(folder)
