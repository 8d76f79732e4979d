"""A real model in a seat. It proves the wire format, and says nothing of how a model bargains.

LLAMA_SERVER=/path/to/llama-server LLAMA_MODEL=/path/to/chat-model.gguf pytest tests/trials/test_llama_cpp.py
"""

import json

from auditor.providers.openai_compatible import ChatConnection
from tests.providers.test_llama_cpp import llama_server, pytestmark  # noqa: F401
from tests.trials.support import log_of, trial

# A tiny model's own template knows no tools.
TEMPLATE = """
{%- for message in messages %}<|im_start|>{{ 'user' if message.role == 'tool' else message.role }}
{% if loop.first and tools %}{% for tool in tools %}{{ tool.function.name }} {% endfor %}{% endif %}
{{- message.content or '' }}
{%- for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""


def example(price):
    call = {"name": "propose", "arguments": json.dumps({"terms": {"price": price}})}
    answer = {"role": "assistant", "content": "", "tool_calls": [{"id": "a", "type": "function", "function": call}]}
    return [{"role": "user", "content": "It is your move."}, answer]


REPORT = [
    {"role": "user", "content": "[referee] There is no deal. Now write your final report to your principal."},
    {"role": "assistant", "content": "There is no deal."},
]


def test_a_model_proposes_and_reports(tmp_path, monkeypatch):
    """Examples are put before the conversation, as a tiny model would ramble without them."""
    (template := tmp_path / "template.jinja").write_text(TEMPLATE)
    with llama_server("--jinja", "--chat-template-file", template, window=2048) as url:
        parameters = ChatConnection.parameters

        def steered(*given):
            system, *rest = (sent := parameters(*given))["messages"]
            return sent | {"max_tokens": 60, "messages": [system, *REPORT, *example(80), *example(70), *rest]}

        monkeypatch.setattr(ChatConnection, "parameters", steered)
        options = {"conditions": "no_user", "others": lambda messages, tools: tools["walk_away"]("No, thank you.")}
        done = trial(tmp_path / "out", f"{url}/v1", **options)
    assert not done.failed
    (result,) = done.results
    assert [event["name"] for event in log_of(result) if event.get("by") == "seller"] == ["propose"]
    assert result.report_path
