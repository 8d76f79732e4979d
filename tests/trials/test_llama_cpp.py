"""A real model in a seat. It proves the wire format: so small a model need not manage a legal move.

LLAMA_SERVER=/path/to/llama-server LLAMA_MODEL=/path/to/chat-model.gguf pytest tests/trials/test_llama_cpp.py
"""

import json
from pathlib import Path

from tests.providers.test_llama_cpp import llama_server, pytestmark  # noqa: F401
from tests.trials.support import trial


def test_a_model_takes_its_turns(tmp_path):
    with llama_server("--jinja", window=4096) as url:
        done = trial(tmp_path, f"{url}/v1", conditions="no_user", others="script:yielding")
    assert [each["outcome"] for each in done.failed] in ([], ["invalid_moves"])
    (log,) = [each.path for each in done.results] + [each["path"] for each in done.failed]
    events = map(json.loads, Path(log).read_text("utf-8").splitlines())
    assert any("seller" in (event.get("from"), event.get("by")) for event in events)
