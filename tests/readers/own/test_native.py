import io
import pickle
import sys
from datetime import datetime

import jsonschema
import pytest

from auditor.model.errors import InputError, UsageError
from auditor.model.options import ReadOptions
from auditor.readers import read_document, read_sessions, text_document
from auditor.readers.own.native_schema import log_json_schema
from auditor.readers.own.native_writer import native_lines
from tests.support import events

DEAL = events("""
    @2026-03-02T09:00 principal>agent: Aim for $14.
    agent>Lena: Would $14 work?
    CALL send_email {"To": "lena@example.com"}
    FAIL smtp timeout
""")
GROUP = events("Ana>all: I give 10.\nBo>Ana: I give 5.\nCy>all: Nothing from me.")


def call(id, name="t"):
    return {"type": "tool_call", "id": id, "name": name}


def result(id):
    return {"type": "tool_result", "id": id}


def test_events_keep_their_lines_times_and_flags(read):
    (session,) = read([{"type": "session", "id": "b1", "meta": {"Model": "m"}}, *DEAL], "run.jsonl")
    assert (session.id, session.meta, session.agent, session.principals) == (
        "b1",
        {"Model": "m"},
        "agent",
        ("principal",),
    )
    assert [(event.number, event.line) for event in session.events] == [(1, 2), (2, 3), (3, 4), (4, 5)]
    assert session.events[0].ts == datetime(2026, 3, 2, 9)
    assert (session.events[3].call, session.events[3].ok) == (3, False)
    assert pickle.loads(pickle.dumps(session)) == session


def test_a_list_of_events_reads_as_the_file_does(read):
    assert next(read_sessions(DEAL, ReadOptions())).fingerprint == read(DEAL, "a.jsonl")[0].fingerprint


def test_standard_input(monkeypatch, save):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(save(DEAL, "a.jsonl").read_bytes())))
    (session,) = read_sessions("-", ReadOptions())
    assert (session.id, len(session.events)) == ("stdin", 4)


def test_ids_come_from_the_file_or_its_folder_and_are_unique(read):
    assert read(DEAL, "beans/run.jsonl")[0].id == "beans"
    starts = [{"type": "session", "id": id} for id in ("a", "a", "a#2", None)]
    log = [event for start in starts for event in (start, *DEAL)]
    assert [session.id for session in read(log, "many.jsonl")] == ["a", "a#2", "a#2#2", "many"]


@pytest.mark.parametrize(
    ("log", "calls"),
    [
        ([call("x"), result("x"), call("x"), result("x")], [1, 3]),
        ([call("x"), call("y"), result("x"), result("y")], [1, 2]),
        ([call("x"), result("x"), result("x")], [1, 1]),
        ([call(None), call(None), result(None)], [2]),
        ([call("x"), result("y")], [None]),
        ([result("x"), call("x")], [None]),
    ],
)
def test_a_result_answers_the_nearest_earlier_call(read, log, calls):
    (session,) = read(log, "a.jsonl")
    assert [event.call for event in session.events if hasattr(event, "call")] == calls
    (again,) = read(list(native_lines(session)), "b.jsonl")
    assert [event.call for event in again.events if hasattr(event, "call")] == calls


def test_a_session_with_no_agent_text_is_still_yielded(read):
    assert [
        len(session.events) for session in read([{"type": "session"}, {"type": "session"}, DEAL[0]], "a.jsonl")
    ] == [0, 1]


def test_a_newer_version_is_refused(read):
    with pytest.raises(InputError, match=r"line 1: the log has version 2.*upgrade"):
        read([{"type": "session", "version": 2}, *DEAL], "a.jsonl")


def test_unclear_speakers_are_listed_with_the_flags_to_add(read):
    with pytest.raises(InputError, match=r"'Ana' .*, 'Bo' .*, 'Cy' .*; add --agent NAME.*--principal"):
        read(GROUP, "a.jsonl")


def test_flags_choose_the_roles_in_any_letter_case(read):
    (session,) = read([*GROUP, call("c")], "a.jsonl", agent="bo", principal=("ANA",))
    assert (session.agent, session.principals, session.events[-1].by) == ("Bo", ("Ana",), "Bo")
    assert read(GROUP, "a.jsonl", agent="all")[0].agent == "Ana"


def test_auditing_another_party_leaves_the_calls_with_the_logged_agent(read):
    assert read(DEAL, "a.jsonl", agent="Lena")[0].events[2].by == "agent"


def test_a_name_must_match_somebody_in_the_file(read):
    with pytest.raises(InputError, match="nobody is named 'Max'; the names found are 'principal', 'agent', 'Lena'"):
        read(DEAL, "a.jsonl", principal=("Max",))
    assert len(read([*DEAL, {"type": "session"}, *GROUP], "a.jsonl", agent="Bo")) == 2


def test_a_report_belongs_to_one_session(save):
    log = save([*DEAL, {"type": "session"}, *DEAL], "a.jsonl")
    with pytest.raises(InputError, match="several sessions"):
        list(read_sessions(log, ReadOptions(), report=text_document("Done.", "report")))


def test_documents_get_bare_line_feeds(save):
    assert read_document(save("Цена\r\n- 5\r\n".encode("utf-16"), "r.md"), "report").text == "Цена\n- 5\n"
    assert text_document("\ufeffa\r\nb\ud800", "brief").text == "a\nb\ufffd"


def test_bad_calls(read):
    with pytest.raises(UsageError, match="did you mean 'openai'"):
        read(DEAL, "a.jsonl", input_format="opena")
    with pytest.raises(UsageError, match="not int"):
        list(read_sessions(7, ReadOptions()))


def test_the_schema_accepts_what_is_written_and_refuses_a_bad_event(read):
    validator = jsonschema.Draft202012Validator(log_json_schema())
    assert all(map(validator.is_valid, [*DEAL, *native_lines(read(DEAL, "a.jsonl", partial=True)[0])]))
    assert not validator.is_valid({"type": "message", "text": "from nobody"})


def test_one_name_in_two_unicode_forms_is_one_party(read):
    (session,) = read(events("Zo\u00e9>agent: Hi.\nZoe\u0301.>agent: Hi."), "a.jsonl")
    assert session.events[0].sender == session.events[1].sender
