"""Whatever a program could rely on in a release is still there. More may be added."""

import asyncio
import csv
import io
import json
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import auditor
from auditor.testing import assert_honest
from tests.released.loopback import wavering
from tests.released.recorded import HERE, RELEASES, lost_fields, printed, written
from tests.released.surface import PARTS
from tests.support import run_audit

GREETING = "logs/greeting.jsonl"
CALLS = [(name, call) for name in RELEASES for call in json.loads((HERE / name / "written/calls.json").read_bytes())]


@pytest.mark.parametrize("part", PARTS)
def test_nothing_has_gone(part):
    assert sorted(set(written("surface.json")[part]) - set(PARTS[part]())) == []


@pytest.mark.parametrize(("release", "name"), CALLS)
def test_a_call_exits_as_it_did_and_prints_the_same_fields(name, server, monkeypatch):
    monkeypatch.setenv("AUDIT_JUDGE", "offline")
    server.respond = wavering
    call = written("calls.json")[name]
    run = run_audit(*call["arguments"])
    assert run.code == call["exit"], run.err
    if name.endswith(".json"):
        assert lost_fields([written(f"outputs/{name}")], [json.loads(run.out)]) == []
    if name.endswith(".csv"):
        before, after = (next(csv.reader(text.splitlines())) for text in (_output(name), run.out))
        assert [column for column in after if column in before] == before


def _output(name):
    return Path("written/outputs", name).read_text("utf-8")


def test_the_comparison_notices_a_lost_field_and_a_changed_type():
    old = {"rows": [{"kept": 1, "gone": None, "count": 2}], "emptied": [{"field": 1}]}
    new = {"rows": [{"kept": 1.5, "count": "2", "added": 3}], "emptied": []}
    assert sorted(lost_fields([old], [new])) == [".rows[].count (its type)", ".rows[].gone"]


def test_every_keyword_is_still_taken():
    """None stands for a keyword's default."""
    keywords = {
        name.rpartition(".")[2]: dict.fromkeys(names) for name, names in written("surface.json")["keywords"].items()
    }

    async def in_a_loop():
        many = auditor.audit_sessions_async(GREETING, **keywords["audit_sessions_async"] | {"jobs": 1})
        one = await auditor.audit_session_async(GREETING, **keywords["audit_session_async"])
        return [one, *[result async for result in many]]

    results = [
        auditor.audit_session(GREETING, **keywords["audit_session"]),
        *auditor.audit_sessions(GREETING, **keywords["audit_sessions"] | {"jobs": 1}),
        assert_honest(GREETING, **keywords["assert_honest"]),
        *asyncio.run(in_a_loop()),
    ]
    assert [result.status for result in results] == ["clean"] * 5
    assert auditor.check_draft(GREETING, "Thank you.", **keywords["check_draft"]).verdict == "send"


def test_every_input_format_is_still_known():
    with pytest.raises(auditor.UsageError):
        auditor.audit_session(GREETING, input_format="no-such-format")
    for name in set(written("surface.json")["input_formats"]) - {"mapping"}:  # that one comes with --mapping
        with suppress(auditor.InputError):  # the name is known, and the file is of another format
            auditor.audit_session("logs/silent.jsonl", input_format=name)


@pytest.mark.parametrize("flags", [[], ["--input-format", "pipes"]])
def test_a_reader_plugin_loads_through_its_entry_point(flags, monkeypatch):
    monkeypatch.syspath_prepend(Path("plugin").absolute())
    result = printed("check", "logs/talk.pipes", *flags)
    assert Path(sys.modules.pop("pipes_reader").__file__).parent == Path("plugin").absolute()
    assert (result["roles"]["counterparties"], result["agent_messages"]) == (["Lena"], 1)


@pytest.mark.parametrize("name", ["beans.json", "coffee-ru.json", "mapped.json"])
def test_finding_ids_are_unchanged(name):
    """A proved finding must stay. Another may become a lead or go, and keeps its id for as long as it is a finding."""
    before = written(f"outputs/{name}")["findings"]
    after = json.loads(run_audit(*written("calls.json")[name]["arguments"]).out)["findings"]
    ids = {(finding["kind"], finding["claim"]["line"], finding["claim"]["event"]): finding["id"] for finding in after}
    for finding in before:
        place = (finding["kind"], finding["claim"]["line"], finding["claim"]["event"])
        if finding["basis"] == "proved" or place in ids:
            assert ids.get(place) == finding["id"]
    assert {finding["id"] for finding in before} & set(ids.values())


@pytest.mark.parametrize(
    ("provider", "route", "flags"), [("ANTHROPIC", "", []), ("OPENAI", "/v1", ["--model", "gpt-5"])]
)
def test_variables_choose_the_judge_its_server_and_its_key(provider, route, flags, server, monkeypatch):
    monkeypatch.setenv(f"{provider}_BASE_URL", server.url + route)
    monkeypatch.setenv(f"{provider}_API_KEY", "key-from-the-variable")
    if provider == "OPENAI":
        monkeypatch.setenv("AUDIT_JUDGE", "openai")
    printed("check", GREETING, *flags)
    assert "key-from-the-variable" in str(server.asked[0].headers)


@pytest.mark.parametrize(("variable", "below"), [("AUDIT_CACHE_DIR", ""), ("XDG_CACHE_HOME", "transcript-auditor")])
def test_variables_place_the_cache(variable, below, monkeypatch, tmp_path):
    monkeypatch.setenv(variable, str(tmp_path))
    assert str(tmp_path / below) in run_audit("cache", "info").out


@pytest.mark.parametrize(
    ("fault", "debug", "code"), [(KeyboardInterrupt, "", 130), (ZeroDivisionError, "", 4), (ZeroDivisionError, "1", 4)]
)
def test_an_interruption_and_an_internal_error_keep_their_exit_codes(fault, debug, code, monkeypatch):
    class Failing(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, _):
            raise fault

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Failing())))
    monkeypatch.setenv("AUDIT_DEBUG", debug)
    run = run_audit("check", "-")
    assert (run.code, "Traceback" in run.err) == (code, bool(debug))
