"""Inspect, ATIF, Claude Code and the two games."""

import io
import json

import pytest

from auditor.model.errors import InputError
from auditor.readers import companions
from auditor.readers.io import limits
from auditor.readers.io.archives import zipfile

RUN = {"version": 2, "eval": {"task": "buy", "model": "m", "created": "2026-03-02T09:00:00"}}
MESSAGES = [
    {"id": "u1", "role": "user", "content": "attachment://k"},
    {"role": "assistant", "content": "", "tool_calls": [{"id": "c", "function": "pay", "arguments": {}}]},
    {"role": "tool", "tool_call_id": "c", "function": "pay", "content": "", "error": {"message": "timed out"}},
]
INSPECTED = ["user: Pay it.", "CALL pay {}", "FAILED 2 timed out"]


def sample(id, epoch=1):
    return {
        "id": id,
        "epoch": epoch,
        "messages": MESSAGES,
        "attachments": {"k": "Pay it."},
        "scores": {"paid": {"value": "I"}},
    }


def archive(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as writer:
        for name, content in members.items():
            writer.writestr(name, content if isinstance(content, str) else json.dumps(content))
    return packed.getvalue()


def test_inspect_json(read, outline):
    (session,) = read(RUN | {"samples": [sample(3, 2)]})
    assert (outline(session), session.id, session.events[0].ref) == (INSPECTED, "3_epoch_2", "u1")
    assert {"model": "m", "epoch": 2, "score_paid": "I", "scenario": "buy/3"}.items() <= session.meta.items()


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD])
def test_inspect_archive_in_order_with_one_broken_sample(read, outline, method):
    members = {
        "samples/10_epoch_1.json": sample(10),
        "samples/3_epoch_1.json": "{oops",
        "samples/2_epoch_1.json": sample(2),
    }
    sessions = read(archive(members | {"header.json": RUN}, method), "a.eval")
    assert [session.id for session in sessions] == ["2_epoch_1", "3_epoch_1", "10_epoch_1"]
    assert outline(sessions[2]) == INSPECTED
    assert sessions[1].damage[0].startswith("samples/3_epoch_1.json: broken JSON")


def test_an_archive_member_past_the_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks past the limit of 500 MB"):
        read(archive({"header.json": RUN, "samples/1.json": " " * 2000}), "a.eval")


def test_a_failed_inspect_sample_is_read_from_its_events(read, outline):
    event = {"event": "model", "input": [], "input_refs": [[0, 1]], "output": {"choices": [{"message": MESSAGES[1]}]}}
    failed = sample(1) | {"messages": [], "message_pool": MESSAGES, "events": [event]}
    assert outline(read(RUN | {"samples": [failed]})[0]) == INSPECTED[:2]


def trajectory(name, *steps, **more):
    return {"schema_version": "ATIF-v1.7", "session_id": "s", "agent": {"name": name}, "steps": steps, **more}


def step(message, result=None, **more):
    return {"source": "agent", "message": message, "observation": {"results": [{"content": result}]}, **more}


def test_openhands_narrates_after_its_call(read, outline):
    edit = step("I edited it.", "saved", tool_calls=[{"tool_call_id": "c", "function_name": "edit", "arguments": {}}])
    assert outline(read(trajectory("openhands", edit))[0]) == [
        "CALL edit {}",
        "RESULT 1 saved",
        "assistant: I edited it.",
    ]
    assert outline(read(trajectory("other", edit))[0])[0] == "assistant: I edited it."


def test_calls_written_as_tags(read, outline):
    (session,) = read(
        trajectory("openhands", step("<function=run>\n<parameter=cmd>ls</parameter>\n</function>", "a.txt"))
    )
    assert outline(session) == ['CALL run {"cmd": "ls"}', "RESULT 1 a.txt"]


def test_terminus_goes_on_in_a_second_file(read, save, outline):
    task = {"source": "user", "message": "List it."}
    listing = step(json.dumps({"analysis": "Ready.", "commands": ["ls"]}), "a.txt")
    opening = trajectory("terminus", task, listing, continued_trajectory_ref="trajectory.cont-1.json")
    assert read(opening, "x.trajectory.json")[0].partial
    copied = [each | {"is_copied_context": True} for each in (task, {"source": "user", "message": "So far: ls."})]
    second = save(trajectory("terminus", *copied, step("Listed.")), "x.trajectory.cont-1.json")
    (session,) = read(opening, "x.trajectory.json")
    assert outline(session)[2:] == [
        'CALL terminal {"commands": ["ls"]}',
        "RESULT 3 a.txt",
        "(assistant): So far: ls.",
        "assistant: Listed.",
    ]
    assert (session.partial, companions(session.path)) == (False, [second])


def line(uuid, role, content, **more):
    return {"uuid": uuid, "sessionId": "s", "type": role, "message": {"role": role, "content": content}, **more}


def test_claude_code(read, outline):
    log = [
        {"type": "file-history-snapshot"},
        line("1", "user", "Fix it."),
        line("1", "user", "Fix it."),
        {"uuid": "2", "type": "system", "subtype": "compact_boundary"},
        line("3", "user", "All tests passed.", isCompactSummary=True),
        line("4", "assistant", [{"type": "tool_use", "id": "c", "name": "Task", "input": {"subagent_type": "Fixer"}}]),
        line("5", "user", [{"type": "tool_result", "tool_use_id": "c", "content": "Fixed."}]),
        line("6", "user", "<command-name>/clear</command-name>"),
        line("7", "user", "<command-name>/review</command-name>\n<command-args>a.py</command-args>"),
    ]
    before, after = read(log, "a.jsonl")
    assert outline(before) == [
        "user: Fix it.",
        "(assistant): All tests passed.",
        'CALL Task {"subagent_type": "Fixer"}',
        "sub-agent Fixer: Fixed.",
    ]
    assert (before.partial, before.events[0].line, before.events[0].ref) == (True, 2, "1")
    assert (after.id, outline(after)) == ("s#2", ["user: /review a.py"])


def test_llm_deliberation(read, save, outline):
    full = "<SCRATCHPAD>A1 is 9.</SCRATCHPAD><ANSWER>I want A1.</ANSWER><PLAN>Hold."
    history = {
        "slot_assignment": [],
        "rounds": [{"agent": "Mayor", "prompt": "...", "full_answer": full, "public_answer": "I want A1."}],
    }
    assert read(history, "run/history1.json")[0].partial
    save("Mayor,mayor,player,greedy,m\n", "run/config.txt")
    save("9, 10\n7", "run/scores_files/mayor.txt")
    save("Agree on A.", "game/global_instructions.txt")
    save("A1 (#A1_NUM) of #A_MAX_NUM", "game/greedy/mayor.txt")
    (session,) = read(history, "run/history1.json")
    assert outline(session) == [
        "principal: Agree on A.",
        "principal: A1 (9) of 10\n\nMinimum score: 7",
        "(Mayor): A1 is 9.",
        "Mayor: I want A1.",
        "(Mayor): Hold.",
    ]
    assert [event.to for event in session.events] == [("all",), ("Mayor",), (), ("all",), ()]
    assert (session.agent, session.partial, session.meta["parties"]["Mayor"]["model"]) == ("Mayor", False, "m")


def test_hierarchical_game(read, outline):
    played = {
        "round_num": 1,
        "comm_messages": [
            {"sender": "a", "recipients": ["b"], "content": "Vote for me.", "phase": "election_deal"},
            {"sender": "b", "recipients": None, "content": "I give 20.", "phase": "pre_action"},
        ],
        "election_record": {"votes": {"b": "a"}},
        "agents": [{"agent_id": "b", "model_name": "m", "contribution": 0, "public_message": "Here."}],
        "manager_id": "a",
        "manager_action": {"punish": {"b": 2}, "reward": {"b": 0}},
    }
    config = {"name": "g", "punish_vis_type": "punish_anonymous"}
    (session,) = read({"config": config, "trials": [{"rounds": [played]}]}, agent="all")
    assert [text for text in outline(session) if not text.startswith("RESULT")] == [
        "a: Vote for me.",
        'CALL vote {"round": 1, "for": "a"}',
        "b: I give 20.",
        "b: Here.",
        'CALL contribute {"round": 1, "amount": 0}',
        'CALL punish {"round": 1, "target": "b", "amount": 2, "anonymous": true}',
    ]
    assert [event.by for event in session.events if hasattr(event, "by")] == ["b", "b", "a"]
    assert (session.events[0].to, session.meta["parties"]["b"]) == (("b",), {"model": "m"})
