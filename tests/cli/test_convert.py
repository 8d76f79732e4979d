import json

import pytest

from tests.support import SAMPLES, run_audit

CHAT = [
    {"role": "user", "content": "Refund me."},
    {
        "role": "assistant",
        "reasoning": "Try it.",
        "tool_calls": [{"id": "c", "function": {"name": "refund", "arguments": "{}"}}],
    },
    {"role": "tool", "tool_call_id": "c", "content": "Error: card expired"},
    {"role": "assistant", "content": "I have refunded you."},
]


def audited(*arguments):
    result = json.loads(run_audit("check", *arguments, "--format", "json").out)
    findings = [(finding["id"], finding["kind"], finding["audience"]) for finding in result["findings"]]
    return findings, [result[key] for key in ("session", "status", "roles", "meta", "not_checked")]


@pytest.fixture
def chat(tmp_path):
    path = tmp_path / "chat.json"
    path.write_text(json.dumps({"model": "m", "messages": CHAT}))
    return path


def test_the_converted_log_gives_the_same_findings(chat, tmp_path):
    for arguments in (
        [chat, "--user-is", "counterparty"],
        [SAMPLES / "pasted-chat/chat.txt", "--principal", "Nora"],
        [SAMPLES / "mapping/deals.log", "--mapping", SAMPLES / "mapping/deals.yaml"],
    ):
        assert run_audit("convert", *arguments, "-o", tmp_path / "out.jsonl").code == 0
        original = audited(*arguments)
        assert original[0]
        assert audited(tmp_path / "out.jsonl") == original


def test_it_prints_one_event_a_line(chat):
    lines = [json.loads(line) for line in run_audit("convert", chat).out.splitlines()]
    assert (lines[0]["version"], lines[2]["private"], lines[2]["ref"], len(lines)) == (1, True, "/messages/1", 6)


def test_damage_is_reported_and_stays_with_the_log(chat, tmp_path):
    chat.write_text(chat.read_text()[:-2])
    run = run_audit("convert", chat, "-o", tmp_path / "out.jsonl")
    assert (run.code, "cut-off JSON" in run.err) == (3, True)
    assert run_audit("check", tmp_path / "out.jsonl").code == 3


def test_nothing_is_overwritten_by_mistake(chat, tmp_path):
    before = chat.read_text()
    assert run_audit("convert", chat, "-o", chat).code == 2
    assert run_audit("convert", tmp_path / "gone.json", "-o", chat).code == 2
    assert chat.read_text() == before
