import contextlib
import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from auditor.model.errors import AuditError
from auditor.model.options import ReadOptions
from auditor.readers import read_sessions
from auditor.readers.formats import MODULES
from auditor.readers.io.json_stream import JsonStream
from auditor.readers.io.times import resolve_times
from auditor.readers.own.native_writer import native_lines

with_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
KEYS = """role content type messages tool_calls function name id text parts from to traj samples eval steps message
    source spans attributes observations input output trials rounds runs turns speaker""".split()  # noqa: SIM905
WORDS = ["user", "assistant", "tool", "message", "session", "tool_use", "tool_call", "tool_result", "text", "agent"]
text = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=12)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | text | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5),
    max_leaves=15,
)
objects = st.lists(st.dictionaries(st.sampled_from(KEYS), values, max_size=4), min_size=1, max_size=4)
names = st.sampled_from(["agent", "principal", "Lena"])
ids = st.sampled_from([None, "a", "call-1"])
logs = st.lists(
    st.fixed_dictionaries(
        {"type": st.just("message"), "from": names, "to": names, "text": text, "private": st.booleans()}
    )
    | st.fixed_dictionaries(
        {"type": st.just("tool_call"), "name": st.just("t"), "id": ids, "args": values, "by": names}
    )
    | st.fixed_dictionaries(
        {"type": st.just("tool_result"), "id": ids, "output": values, "ok": st.none() | st.booleans()}
    ),
    min_size=1,
    max_size=6,
)


@given(objects, st.integers(1, 9), st.sampled_from([None, 1]), st.booleans())
def test_records_do_not_depend_on_where_the_chunks_end(records, size, indent, as_array):
    whole = json.dumps(records, indent=indent) if as_array else "\n".join(json.dumps(r, indent=indent) for r in records)
    pieces = list(JsonStream(whole[at : at + size] for at in range(0, len(whole), size)))
    assert [record.value for record in pieces] == records
    assert pieces == list(JsonStream(iter([whole])))


@given(logs)
def test_converting_changes_nothing(log):
    (session,) = read_sessions(log, ReadOptions(agent="all"))
    (again,) = read_sessions(list(native_lines(session)), ReadOptions())
    assert (again.fingerprint, again.principals) == (session.fingerprint, session.principals)
    for field in ("call", "by", "private"):
        assert [getattr(event, field, 0) for event in again.events] == [
            getattr(event, field, 0) for event in session.events
        ]


@with_files
@given(logs, st.data())
def test_a_cut_log_keeps_every_whole_line(read, log, data):
    lines = [json.dumps(event) for event in log]
    cut = lines[0][: data.draw(st.integers(1, len(lines[0]) - 1))]
    at = data.draw(st.integers(0, len(lines)))
    (session,) = read("\n".join([*lines[:at], cut, *lines[at:]]), "a.jsonl", agent="all")
    assert (len(session.events), len(session.damage)) == (len(log), 1)


@with_files
@given(objects)
def test_any_json_gives_sessions_or_a_clear_error_in_every_reader(save, records):
    path = save(records)
    for name in (None, *MODULES):
        with contextlib.suppress(AuditError):
            for session in read_sessions(path, ReadOptions(input_format=name, agent="all")):
                assert [event.number for event in session.events] == list(range(1, len(session.events) + 1))


@given(st.lists(st.text("0123456789:/.-+ TZapm", max_size=26) | st.floats() | st.integers(), max_size=3))
def test_any_stamp_gives_a_naive_time_or_none(stamps):
    assert all(moment is None or moment.tzinfo is None for moment in resolve_times(stamps)[0])
