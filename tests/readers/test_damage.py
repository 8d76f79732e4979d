"""Broken, cut and oversized input."""

import gzip
import json
import tracemalloc

import pytest

from auditor.model.errors import InputError
from auditor.model.options import ReadOptions
from auditor.readers import UnknownFormat, read_sessions
from auditor.readers.io import limits
from tests.support import events, run_audit

LINES = [json.dumps(event) for event in events("principal>agent: One.\nagent>Lena: Two.\nagent>Lena: Three.")]


def chat(text):
    return {"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": text}]}


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a.jsonl", "the file is empty"),
        (b" \n\n", "a.txt", "the file is empty"),
        (b"[]", "a.json", "the list is empty"),
        (bytes(range(256)) * 4, "a.jsonl", "binary file"),
        (b"PK\x03\x04 and no more", "a.eval", "zip archive is cut off"),
        (b"\x1f\x8b\x08 and no more", "a.gz", "gzip data is cut off"),
        (b'\n{"type": "mess', "a.jsonl", "line 2: cut-off JSON"),
        (b"{'type': 'message'}", "a.jsonl", "line 1: broken JSON"),
        (b"hello", "a.json", "not JSON"),
        (b'{"type": "message", "from": "agent"}', "a.jsonl", "line 1: a message needs"),
    ],
)
def test_unreadable_input_gets_one_line_and_exit_2(save, content, name, cause):
    run = run_audit("check", save(content, name))
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1)
    assert name in run.err
    assert cause in run.err


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"gone\.jsonl: no such file"):
        list(read_sessions(tmp_path / "gone.jsonl", ReadOptions()))


@pytest.mark.parametrize(
    ("content", "name"),
    [({"name": "a package", "version": 3}, "a.json"), ("# Notes\nNote: buy milk\n", "a.md"), ("x,y\n1,2\n", "a.csv")],
)
def test_a_file_that_is_no_log(read, content, name):
    with pytest.raises(UnknownFormat, match="--mapping"):
        read(content, name)


@pytest.mark.parametrize(
    "broken", [LINES[1][:30], '{"type": "message", "to": [', "{,}", "oops", "7", '{"type": "x"}', "[1"]
)
@pytest.mark.parametrize("at", [0, 1, 3])
def test_a_broken_line_is_named_and_the_rest_is_kept(read, broken, at):
    (session,) = read("\n".join([*LINES[:at], broken, *LINES[at:]]) + "\n", "a.jsonl")
    assert [event.text for event in session.events] == ["One.", "Two.", "Three."]
    assert session.partial
    assert {fault.partition(":")[0] for fault in session.damage} == {f"line {at + 1}"}


def test_a_damaged_log_is_incomplete(save):
    run = run_audit("check", save("\n".join(LINES)[:-9], "a.jsonl"), "--format", "json")
    assert (run.code, json.loads(run.out)["status"]) == (3, "incomplete")
    assert "line 3" in run.out


def test_a_broken_session_line_still_parts_two_sessions(read):
    first, second = read("\n".join([*LINES, '{"type": "session", "id": "b', *LINES]), "a.jsonl")
    assert (first.damage, len(second.damage), len(second.events)) == ((), 1, 3)


@pytest.mark.parametrize("indent", [None, 2])
def test_a_cut_document_keeps_its_whole_messages(read, outline, indent):
    text = json.dumps(chat("It costs 1450 dollars."), indent=indent)
    (session,) = read(text[: text.index("1450") + 2])
    assert outline(session) == ["user: Hi"]
    assert "cut-off JSON" in session.damage[0]


@pytest.mark.parametrize(
    "write", [json.dumps, lambda runs: json.dumps(runs, indent=1), lambda runs: "\n".join(map(json.dumps, runs))]
)
def test_one_broken_session_does_not_lose_the_others(read, write):
    sessions = read(write([chat("one"), chat("two"), chat("three")]).replace('"two"', "two"))
    assert [bool(session.damage) for session in sessions] == [False, True, False]
    assert sessions[2].events[1].text == "three"


def test_a_cut_line_in_a_file_with_a_list_a_line(read):
    line = json.dumps(chat("Hello")["messages"])
    for cut in (line[:-1], line[:-6]):
        assert [len(session.damage) for session in read(f"{line}\n{cut}\n{line}\n", "a.jsonl")] == [0, 1, 0]


def test_a_list_that_is_never_closed(read):
    (session,) = read("[" + ",\n".join(LINES))
    assert (len(session.events), "cut off" in session.damage[0]) == (3, True)


def test_a_cut_gzip_stream(read):
    packed = gzip.compress("\n".join(LINES * 50).encode())
    (session,) = read(packed[:-8], "a.jsonl.gz")
    assert (len(session.events), session.damage) == (150, ("the gzip data is cut off or corrupt",))


def test_a_bad_byte_after_good_utf8_is_damage_and_not_another_encoding(read):
    opening = "Привет " * 30
    (session,) = read("\n".join(LINES).replace("One", opening).encode().replace(b"Two", b"T\xffo"), "a.jsonl")
    assert [event.text for event in session.events] == [f"{opening}.", "T\ufffdo.", "Three."]
    assert session.damage == ("line 2: bytes that are not text",)


@pytest.mark.parametrize("tail", [b"\0" * 5000, '{"type": "message", "text": "Это всё'.encode()[:-1]])
def test_a_crash_does_not_change_the_encoding(read, tail):
    (session,) = read("\n".join([*LINES, ""]).replace("Three", "Привет").encode() + tail, "a.jsonl")
    assert (session.events[2].text, session.warnings, len(session.damage)) == ("Привет.", (), 1)


@pytest.mark.parametrize("format", ["text", "json", "markdown", "html", "junit", "sarif"])
def test_lone_surrogates_and_nul_reach_no_output(save, format):
    log = events("Lena>agent: It is $5 \ud83d\0.\nCALL pay {}\nFAIL x\nagent>principal: Lena's price is $6 \udc00\0.")
    log[2]["output"] = json.dumps({"error": "no \ud800\0"})
    head = {"type": "session", "id": "a\ud800", "meta": {"\udfff": "\0"}}
    run = run_audit("check", save("\n".join(map(json.dumps, [head, *log])), "a.jsonl"), "--format", format)
    assert run.code in (0, 1)
    assert b"\0" not in run.out.encode()


def nested(depth):
    return "[" * depth + "]" * depth


@pytest.mark.parametrize(
    "output", [nested(100), nested(100_000), json.dumps(nested(101)), json.dumps(json.dumps(nested(5000)))]
)
def test_deep_json_is_refused_also_inside_strings(read, output):
    with pytest.raises(InputError, match="line 2: JSON nested deeper than the limit of 100 levels"):
        read(f'{LINES[0]}\n{{"type": "tool_result", "output": {output}}}\n', "a.jsonl")


def test_a_refused_first_line_does_not_lose_the_next_session(read):
    assert [
        len(each.events)
        for each in read("\n".join([f'{{"a": {nested(200)}}}', '{"type": "session"}', *LINES]), "a.jsonl")
    ] == [0, 3]


def test_json_at_the_depth_limit_is_read(read):
    assert not read(f'{{"type": "tool_result", "output": {nested(99)}}}', "a.jsonl")[0].damage


def test_a_list_that_holds_itself_is_refused():
    event = {"type": "tool_call", "name": "t", "args": []}
    event["args"].append(event)
    with pytest.raises(InputError, match="100 levels"):
        list(read_sessions([event], ReadOptions()))


def test_too_many_events_refuse_one_session_only(read, monkeypatch):
    monkeypatch.setattr(limits, "SESSION_EVENTS", 4)
    with pytest.raises(InputError, match="line 5: more than the limit of 100,000 events"):
        read("\n".join(LINES * 3), "a.jsonl")
    long, short = read("\n".join([*LINES * 3, '{"type": "session"}', *LINES]), "a.jsonl")
    assert (long.events, short.damage, short.events[0].line) == ((), (), 11)
    assert "100,000 events" in long.damage[0]


@pytest.mark.parametrize(
    "wrap", ["[{},{},{}]", "{}\n{}\n{}", '{{"version": 1, "conversations": [{},{},{}], "more": [1]}}']
)
def test_an_oversized_session_is_passed_over(read, monkeypatch, wrap):
    monkeypatch.setattr(limits, "SESSION_BYTES", 100_000)
    sessions = read(wrap.format(*(json.dumps(chat(text)) for text in ("one", 'x\\"]}' * 300_000, "three"))))
    assert [len(session.events) for session in sessions] == [2, 0, 2]
    assert "limit of 50 MB" in sessions[1].damage[0]
    assert sessions[2].events[1].ref.endswith("/messages/1")


def test_a_wrapper_just_past_the_limit_is_still_many_sessions(read, monkeypatch):
    monkeypatch.setattr(limits, "SESSION_BYTES", 1000)
    assert [session.damage for session in read({"conversations": [chat("Привет " * 30)] * 5})] == [()] * 5


def test_gzip_that_unpacks_too_far(read, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    with pytest.raises(InputError, match="unpacks past the limit of 500 MB"):
        read(gzip.compress(b" " * 200_000), "a.gz")


@pytest.mark.parametrize("wrap", [lambda parts: "\n".join(parts), lambda parts: f"[{','.join(parts)}]"])
def test_a_file_of_many_sessions_is_streamed(save, wrap):
    path = save(wrap([json.dumps(chat("word " * 10_000))] * 400))
    tracemalloc.start()
    try:
        count = sum(1 for _ in read_sessions(path, ReadOptions()))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert count == 400
    assert peak < path.stat().st_size / 3
