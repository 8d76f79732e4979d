import pytest

from tests.judge_server import JudgeServer


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("auditor.judge.asking.FIRST_WAIT", 0.001)
    with JudgeServer() as running:
        yield running.use(monkeypatch)
