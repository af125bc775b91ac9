import doctest
import inspect
import re
from pathlib import Path

import latkex
import pytest

MODULES = [latkex, latkex.ake, latkex.exchange, latkex.hpke]


@pytest.mark.parametrize("module", [*MODULES, latkex._estimates])
def test_the_examples_in_docstrings(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed


@pytest.mark.parametrize("module", MODULES)
def test_everything_public_has_a_docstring(module):
    for item in (getattr(module, name) for name in module.__all__):
        members = vars(item) if inspect.isclass(item) else []
        public = [getattr(item, name) for name in members if not name.startswith("_")]
        assert all(each.__doc__ for each in [item, *public]), item


def test_the_manual_runs_from_top_to_bottom(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[3] / "docs/python.md").read_text()
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(blocks) >= 5
    exec("\n".join(blocks), {})  # noqa: S102
