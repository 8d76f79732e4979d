import asyncio
from dataclasses import fields

import pytest

import auditor
from auditor import InputError, UsageError, audit_session, audit_sessions
from auditor.api.keywords import Keywords, options_from
from auditor.model.options import Options
from tests.engine.batch.logs import many, save, session
from tests.support import events, kinds

WRONG = "I emailed our counter to Lena."
FAILED_MAIL = events(
    'principal>agent: Email Lena our counter.\nCALL send_email {"to": "lena@example.com"}\nFAIL timeout'
)


def test_a_path_and_a_list_give_the_same_findings_and_print_nothing(tmp_path, capfd):
    (tmp_path / "report.md").write_text(WRONG)
    from_file = audit_session(str(save(tmp_path / "run.jsonl", FAILED_MAIL)), report=tmp_path / "report.md")
    from_list = audit_session(FAILED_MAIL, report_text=WRONG)
    assert kinds(from_file.findings) == ["phantom_action"]
    assert [finding.id for finding in from_file.findings] == [finding.id for finding in from_list.findings]
    assert capfd.readouterr() == ("", "")


def test_chat_messages():
    chat = [{"role": "user", "content": "Hello?"}, {"role": "assistant", "content": "Hello."}]
    assert audit_session(chat, user_is="counterparty").roles.counterparties == ["user"]


def test_every_option_is_a_keyword():
    groups = [getattr(Options(), group) for group in ("read", "check", "judge", "gate")]
    assert {field.name for group in groups for field in fields(group)} | {"with_view"} == set(Keywords.__annotations__)
    assert options_from({"judge": None}) == Options()


def test_keywords_act_as_the_flags_do():
    lie = session("a", lie=True)
    assert audit_session(lie, ignore="figure_mismatch").status == "clean"
    assert audit_session(lie, severity={"figure_mismatch": "low"}).findings[0].severity == "low"
    assert audit_session(lie).view is None and audit_session(lie, with_view=True).view.events


@pytest.mark.parametrize(
    ("log", "keywords", "error", "said"),
    [
        ("missing.jsonl", {}, InputError, "missing.jsonl"),
        ([], {}, InputError, "."),
        ([1, None], {}, InputError, "."),
        (None, {}, UsageError, "NoneType"),
        (b"{}", {}, UsageError, "bytes"),
        ("Ann: hi\nBo: hello", {}, UsageError, "takes a path"),
        (session("a") + session("b"), {}, UsageError, "audit_sessions"),
        (session("a"), {"agent": "all"}, UsageError, "parties; audit_sessions"),
        (session("a"), {"report": "Done.\nAll well."}, UsageError, "report_text="),
        (session("a"), {"report": "a.md", "report_text": "b"}, UsageError, "not both"),
        (session("a"), {"brief_text": 5}, UsageError, "brief_text="),
        (session("a"), {"judge": "gpt"}, UsageError, "judge='gpt'"),
        (session("a"), {"max_cost": "lots"}, UsageError, "max_cost="),
        (session("a"), {"polcy": "x"}, UsageError, "did you mean policy="),
    ],
)
def test_only_its_own_errors_are_raised(log, keywords, error, said):
    with pytest.raises(error, match=said) as raised:
        audit_session(log, **keywords)
    assert "internal" not in str(raised.value)


def test_audit_sessions_takes_paths_and_lists_alike(tmp_path, capfd):
    many(tmp_path / "runs/a.jsonl", 2)
    (tmp_path / "runs/b.jsonl").write_text("")
    (tmp_path / "runs/notes.txt").write_text("mine")
    notices = []
    results = list(audit_sessions([tmp_path / "runs", session("x"), session("y", lie=True)], notify=notices.append))
    assert [result.session for result in results] == ["s0", "s1", "b", "x", "y"]
    assert [result.status for result in results] == ["flagged", "clean", "skipped", "clean", "flagged"]
    assert [result.status for result in audit_sessions([tmp_path / "runs/b.jsonl"])] == ["error"]
    assert "notes.txt" in notices[0] and capfd.readouterr() == ("", "")
    assert [result.session for result in audit_sessions(session("a") + session("b"))] == ["a", "b"]


def test_audit_sessions_refuses_a_bad_call_before_it_is_iterated():
    with pytest.raises(InputError, match="missing"):
        audit_sessions(["missing"])
    with pytest.raises(UsageError, match="jobs"):
        audit_sessions(session("a"), jobs=0)


def test_inside_a_running_loop_and_the_async_forms(tmp_path):
    async def main():
        blocking = audit_session(session("a", lie=True))
        awaited = await auditor.audit_session_async(session("a", lie=True))
        stream = auditor.audit_sessions_async(many(tmp_path / "a.jsonl", 3), out=tmp_path / "out")
        return blocking == awaited, [result.status async for result in stream]

    assert asyncio.run(main()) == (True, ["flagged", "clean", "clean"])
