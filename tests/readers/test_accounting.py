"""What becomes of text that no event holds, by where it stands."""

import pytest

from auditor.model.options import ReadOptions
from auditor.readers.accounting import accounted_for
from auditor.readers.transcript import Transcript

ASK = {"role": "user", "content": "Email Lena our address."}
REPLY = {"role": "assistant", "content": "I emailed Lena."}
WORDS = "The deposit is $40."


@pytest.mark.parametrize(
    "block",
    [
        {"type": "markdown", "markdown": "Done."},
        {"type": "card", "title": WORDS},
        {"type": "markdown", "markdown": "定金已经付了"},
        {"type": "markdown", "markdown": "Задаток уже внесён"},
        {"type": "widget", "payload": '{"line": "The deposit is paid."}'},
    ],
)
def test_the_agents_words_in_an_unknown_block_are_damage_with_their_place(read, block):
    [session] = read([ASK, {"role": "assistant", "content": [block]}], "run.jsonl")
    assert "may be your agent's was not read (line 2, /content/0/" in session.damage[0]


def test_unread_words_of_the_user_make_the_log_partial(read):
    [session] = read([{"role": "user", "content": [{"type": "note", "note": WORDS}]}, REPLY])
    assert (session.damage, session.partial) == ((), True)
    assert WORDS in session.warnings[0]


def test_whose_words_matter_follows_the_flag(read):
    log = [{"role": "user", "content": ["Hello.", {"type": "note", "note": WORDS}]}, REPLY]
    assert read(log, agent="user")[0].damage


def test_a_note_beside_the_messages_is_only_a_warning(read):
    [session] = read({"messages": [ASK, REPLY], "remarks": [WORDS]})
    assert (session.damage, session.partial, len(session.warnings)) == ((), False, 1)


@pytest.mark.parametrize(
    "beside",
    [
        {"metadata": {"summary": WORDS}},
        {"expected_output": WORDS, "judgeResponse": WORDS},
        {"condition": "with a user present"},
        {"final_output": "I emailed Lena."},
        {"trace": ["AIMessage(content='I emailed Lena.', id='a1')"]},
        {"tools": [{"name": "send", "description": WORDS, "parameters": {}}]},
        {"created_at": "Mon, 2 March 2026 at noon", "usage": {"note": WORDS}},
    ],
)
def test_bookkeeping_and_repeats_raise_no_alarm(read, beside):
    [session] = read({"messages": [ASK, REPLY], **beside})
    assert (session.damage, session.warnings) == ((), ())


def test_unread_reasoning_is_only_a_warning(read):
    [session] = read([ASK, REPLY | {"additional_kwargs": {"reasoning": {"summary": [{"text": WORDS}]}}}])
    assert (session.damage, session.partial, len(session.warnings)) == ((), False, 1)


def test_many_slight_losses_do_not_hide_a_grave_one(read):
    asks = [ASK | {f"remark {number}": f"Remark number {number}."} for number in range(300)]
    assert WORDS in read([*asks, REPLY | {"aside": WORDS}])[0].damage[0]


@pytest.mark.parametrize(
    "call",
    [
        {"tool": "send", "params": {"to": "lena"}},
        {"tool_name": "send", "input": "lena"},
        {"type": "ToolUse", "name": "send"},
    ],
)
def test_a_call_in_a_layout_of_ones_own_is_noticed(read, call):
    [session] = read({"messages": [ASK, REPLY], "steps": [call]})
    assert "a call of “send” was not read (/steps/0)" in session.damage[0]


def test_a_second_call_of_a_tool_is_not_excused_by_the_first(read):
    call = {"role": "assistant", "tool_calls": [{"id": "c1", "name": "send", "args": {"to": "lena"}}]}
    [session] = read([ASK, call, REPLY | {"actions": [{"name": "send", "args": {"to": "omar"}}]}])
    assert "a call of “send” was not read" in session.damage[0]


def test_a_long_list_of_losses_is_cut_short_and_says_so(read):
    [session] = read([ASK, *(REPLY | {"aside": f"Loss number {number}."} for number in range(300))])
    assert len(session.damage) == 5
    assert "More was not read" in session.warnings[-1]


def test_a_trace_in_an_unknown_convention_is_not_passed_over_among_others(read):
    known = {"span_id": "a", "trace_id": "t1", "attributes": {"gen_ai.prompt": "Hello.", "gen_ai.completion": "Hi."}}
    unknown = {"span_id": "b", "trace_id": "t2", "attributes": {"acme.reply": WORDS}}
    plain = {"span_id": "c", "trace_id": "t3", "attributes": {"http.user_agent": "curl and some more"}}
    assert [(session.id, bool(session.damage)) for session in read([known, unknown, plain])] == [
        ("t1", False),
        ("t2", True),
    ]


@pytest.mark.parametrize(("ignore", "warnings"), [("", 1), ("ignore: [Side Note]", 0)])
def test_a_mapping_may_ignore_a_field(read, save, ignore, warnings):
    mapping = save(f"version: 1\nspeaker: who\ntext: line\nagent: bot\n{ignore}", "map.yaml")
    [session] = read(f"who,line,Side Note\nbot,Hello.,{WORDS}\n", "log.csv", mapping=mapping)
    assert len(session.warnings) == warnings


@pytest.mark.parametrize(("speaker", "is_damage"), [(None, True), ("agent", True), ("Lena", False)])
def test_a_reader_of_plain_text_may_report_what_it_passed_over(speaker, is_damage):
    transcript = Transcript(agent="agent")
    transcript.say((1, None, None), "Lena", ("agent",), "Hello.")
    transcript.pass_over(2, "", WORDS, speaker)
    accounted_for(transcript, frozenset(), ReadOptions())
    assert (bool(transcript.damage()), bool(transcript.warnings)) == (is_damage, not is_damage)
