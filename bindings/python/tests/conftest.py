import os
import subprocess
from pathlib import Path

import latkex
import pytest

REPOSITORY = Path(__file__).parents[3]


def pytest_generate_tests(metafunc):
    """A test that takes one of these arguments runs on each such scheme in the catalog."""
    kinds = {
        "kem": ["kem"],
        "one_time": ["kem", "exchange", "baseline"],
        "ake": ["ake"],
    }
    for argument, wanted in kinds.items():
        if argument in metafunc.fixturenames:
            found = [facts for facts in latkex.schemes() if facts["kind"] in wanted]
            assert found
            metafunc.parametrize(argument, found, ids=lambda facts: facts["name"])


@pytest.fixture
def stored_keys():
    return REPOSITORY / "crates/latkex/tests/keys"


@pytest.fixture
def program():
    if "LATKEX" not in os.environ:
        pytest.skip("set LATKEX to the latkex program")
    return lambda *words: subprocess.check_output([os.environ["LATKEX"], *words])
