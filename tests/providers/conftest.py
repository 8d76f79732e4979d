import pytest

from tests.providers.routes import ROUTES, options_for


@pytest.fixture(params=ROUTES)
def route(request, server, monkeypatch):
    """The options that lead each provider in turn to the loopback server."""
    return options_for(request.param, server, monkeypatch)
