import sys
from pathlib import Path

import platformdirs.macos
import platformdirs.unix
import platformdirs.windows
import pytest

from auditor.judge.cache import cache_folder

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the other platforms' home folder comes from HOME")


@pytest.mark.parametrize(
    ("platform", "base"),
    [
        (platformdirs.unix.Unix, "/home/ana/.cache"),
        (platformdirs.macos.MacOS, "/home/ana/Library/Caches"),
        (platformdirs.windows.Windows, "/local"),
    ],
)
def test_the_cache_stays_where_the_first_release_put_it(monkeypatch, platform, base):
    monkeypatch.setattr(platformdirs, "PlatformDirs", platform)
    monkeypatch.setattr(platformdirs.windows, "get_win_folder", lambda name: {"CSIDL_LOCAL_APPDATA": "/local"}[name])
    monkeypatch.setenv("HOME", "/home/ana")
    monkeypatch.delenv("XDG_CACHE_HOME")
    assert cache_folder() == Path(base, "transcript-auditor")
    monkeypatch.setenv("XDG_CACHE_HOME", "/elsewhere")
    assert cache_folder() == Path("/elsewhere/transcript-auditor")
