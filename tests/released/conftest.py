import shutil
from pathlib import Path

import pytest

from tests.released.recorded import RELEASES


@pytest.fixture(autouse=True)
def _in_a_copy_of_the_release(release, tmp_path, monkeypatch):
    """The files name each other by relative paths, and some commands write to them."""
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name(release), tmp_path / release))


@pytest.fixture(params=RELEASES)
def release(request):
    return request.param
