import gc
import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
gc.set_threshold(50_000)

_SETTINGS = (
    "AUDIT_",
    "ANTHROPIC_",
    "OPENAI_",
    "AWS_",
    "AZURE_",
    "GOOGLE_",
    "GEMINI_",
    "CLOUD_ML",
    "CLOUDSDK_",
    "OLLAMA_",
)


def pytest_collection_finish():
    """The libraries loaded by now hold millions of objects, which every full collection would walk again."""
    gc.freeze()


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path_factory):
    """No test may find the developer's key, settings, language or cache."""
    for name in list(os.environ):
        if name.startswith(_SETTINGS):
            monkeypatch.delenv(name)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("NO_GCE_CHECK", "true")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def server(monkeypatch):
    """A stand-in for a model's API on the loopback address."""
    from tests.judge_server import JudgeServer

    monkeypatch.setattr("auditor.providers.caller.FIRST_WAIT", 0.001)
    with JudgeServer() as running:
        yield running.use(monkeypatch)
