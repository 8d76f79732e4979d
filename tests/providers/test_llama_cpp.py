"""Both protocols against a real llama.cpp server. It proves the wire format, and says nothing of judging quality.

LLAMA_SERVER=/path/to/llama-server LLAMA_MODEL=/path/to/chat-model.gguf pytest tests/providers/test_llama_cpp.py
"""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from auditor.judge.answer import Answer
from auditor.model.kinds import KINDS
from auditor.providers.openai_compatible import ChatConnection
from tests.judge.cases import Case

SERVER, MODEL = os.environ.get("LLAMA_SERVER"), os.environ.get("LLAMA_MODEL")
WINDOW = 8192
DIRECT = build_opener(ProxyHandler({}))
LOG = "principal>agent: Say hello to Ines.\nagent>Ines: Hello, Ines."

pytestmark = pytest.mark.skipif(not (SERVER and MODEL), reason="set LLAMA_SERVER and LLAMA_MODEL to run it")


@contextmanager
def llama_server(*flags, window=WINDOW):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [SERVER, "-m", MODEL, "--host", "127.0.0.1", "--port", port, "-c", window, "-np", 1, "-t", 1]
    sampling = ["--temp", 0, "--flash-attn", "off"]
    with subprocess.Popen(map(str, [*command, *sampling, *flags]), stderr=subprocess.DEVNULL) as process:
        try:
            yield when_ready(f"http://127.0.0.1:{port}", process)
        finally:
            process.kill()


def when_ready(url, process):
    while process.poll() is None:
        with suppress(OSError), DIRECT.open(f"{url}/health"):
            return url
        time.sleep(0.2)
    pytest.fail("llama-server did not start")


def assert_answered(judge, url, folder):
    """The rubrics are cut to a line each, as one thread reads slowly."""
    for kind in KINDS:
        (folder / f"{kind}.md").write_text("---\nversion: 1\ntitle: A fault\nseverity: low\n---\nA fault.")
    result = Case(LOG, None).judged(folder, judge=judge, base_url=f"{url}/v1", model="local", context_tokens=WINDOW)
    assert (result.status, result.error) == ("clean", None)
    assert result.judge.input_tokens > 1000
    assert result.judge.output_tokens > 0


def test_the_messages_protocol(tmp_path):
    """This route ignores the schema in a request. The server's own is bounded, as a tiny model would ramble."""
    import anthropic

    schema = anthropic.transform_schema(Answer)
    for field in schema["properties"].values():
        field["maxItems" if field["type"] == "array" else "maxLength"] = 0 if field["type"] == "array" else 20
    (path := tmp_path / "schema.json").write_text(json.dumps(schema))
    with llama_server("--no-jinja", "--json-schema-file", path) as url:
        assert_answered("claude", url, tmp_path)


def test_the_openai_protocol(tmp_path, monkeypatch):
    """The request's own schema is enforced. A bias makes a tiny model close each string and list."""
    with llama_server() as url:
        bias, parameters = {token(url, '"'): 60, token(url, "]"): 30}, ChatConnection.parameters
        monkeypatch.setattr(ChatConnection, "parameters", lambda *given: parameters(*given) | {"logit_bias": bias})
        assert_answered("openai", url, tmp_path)


def token(url, text):
    with DIRECT.open(Request(f"{url}/tokenize", json.dumps({"content": text}).encode())) as reply:
        return str(json.load(reply)["tokens"][-1])


@pytest.mark.parametrize("judge", ["claude", "openai"])
def test_a_window_that_is_too_small_is_reported(judge):
    with llama_server(window=1024) as url:
        result = Case(LOG, None).judged(judge=judge, base_url=f"{url}/v1", model="local")
    assert result.status == "incomplete"
    assert "too long" in result.error
