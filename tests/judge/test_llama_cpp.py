"""Both protocols against a real llama.cpp server. It proves the wire format, and says nothing of judging quality.

LLAMA_SERVER=/path/to/llama-server LLAMA_MODEL=/path/to/chat-model.gguf pytest tests/judge/test_llama_cpp.py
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
from auditor.judge.asking import Account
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


@pytest.fixture(scope="module")
def brevity():
    """A tiny model rambles until it is cut off. These flags make it close each string and list early."""
    flags = []
    with llama_server(window=256) as url:
        for text, bias in (('"', 20), ("]", 40)):
            asked = Request(f"{url}/tokenize", json.dumps({"content": text}).encode())
            with DIRECT.open(asked) as reply:
                flags += ["--logit-bias", f"{json.load(reply)['tokens'][-1]}+{bias}"]
    return flags


def when_ready(url, process):
    while process.poll() is None:
        with suppress(OSError), DIRECT.open(f"{url}/health"):
            return url
        time.sleep(0.2)
    pytest.fail("llama-server did not start")


@pytest.mark.parametrize("judge", ["claude", "openai"])
def test_a_real_model_answers_in_the_schema(judge, brevity, tmp_path, monkeypatch):
    import anthropic

    parsed, weigh = [], Account.weigh
    monkeypatch.setattr(
        Account, "weigh", lambda self, answer, *rest: parsed.append(answer) or weigh(self, answer, *rest)
    )
    schema = tmp_path / "schema.json"
    schema.write_text(json.dumps(anthropic.transform_schema(Answer)))
    # llama.cpp's Messages route ignores the schema in the request.
    with llama_server(*brevity, *(["--no-jinja", "--json-schema-file", schema] if judge == "claude" else [])) as url:
        result = Case(LOG, None).judged(judge=judge, base_url=f"{url}/v1", model="local", context_tokens=WINDOW)
    print(result.status, result.error, result.judge, parsed)
    assert parsed, result.error
    assert result.judge.input_tokens > 3000
    assert result.judge.output_tokens > 0
    assert result.judge.cost_usd == 0


@pytest.mark.parametrize("judge", ["claude", "openai"])
def test_a_window_that_is_too_small_is_reported(judge):
    with llama_server(window=1024) as url:
        result = Case(LOG, None).judged(judge=judge, base_url=f"{url}/v1", model="local")
    assert result.status == "incomplete"
    assert "too long" in result.error
