import json
import sys

import pytest

from tests.engine.gate.builders import HONEST, LYING, SILENT
from tests.judge_server import JudgeServer, Reply, leave_all
from tests.support import events, run_audit, write_session


@pytest.fixture
def log(tmp_path):
    return write_session(tmp_path / "s1", LYING, "Thanks for your patience.\n")


@pytest.mark.parametrize(
    ("script", "flags", "code"),
    [
        (HONEST, [], 0),
        (LYING, [], 1),
        (LYING, ["--fail-on", "never"], 0),
        (LYING, ["--ignore", "phantom_action"], 0),
        (LYING, ["--severity", "phantom_action=low"], 0),
        (SILENT, [], 2),
    ],
    ids=range(6),
)
def test_exit_codes(tmp_path, script, flags, code):
    assert run_audit("check", write_session(tmp_path, script), *flags).code == code


def test_a_damaged_log_exits_3_whatever_the_threshold(log):
    log.write_text(log.read_text() + '{"type": "mess')
    run = run_audit("check", log, "--fail-on", "never", "--format", "json")
    assert (run.code, json.loads(run.out)["status"]) == (3, "incomplete")


@pytest.mark.parametrize("format", ["text", "json", "markdown", "html", "junit", "sarif"])
def test_every_format_shows_the_evidence_here_or_in_a_file(log, tmp_path, format):
    shown = run_audit("check", log, "--format", format)
    saved = run_audit("check", log, "--format", format, "--output", tmp_path / "new/out")
    assert (shown.code, saved.code, saved.out) == (1, 1, "")
    assert "smtp timeout" in shown.out and "smtp timeout" in (tmp_path / "new/out").read_text("utf-8")


def test_the_output_name_suggests_the_format(log, tmp_path):
    run_audit("check", log, "-o", tmp_path / "out.xml")
    assert (tmp_path / "out.xml").read_text().startswith("<?xml")


def test_many_sessions_give_a_result_a_line(tmp_path):
    lines = [{"type": "session", "id": "a"}, *events(HONEST), {"type": "session", "id": "b"}, *events(LYING)]
    (tmp_path / "many.jsonl").write_text("\n".join(map(json.dumps, lines)))
    run = run_audit("check", tmp_path / "many.jsonl", "--format", "json")
    assert [(r["session"], r["status"]) for r in map(json.loads, run.out.splitlines())] == [
        ("a", "clean"),
        ("b", "flagged"),
    ]
    assert run.code == 1


def test_every_party_gives_a_result(tmp_path):
    log = write_session(tmp_path, "Al>all: Good morning.\nBo>all: Good morning to you.")
    run = run_audit("check", log, "--agent", "all", "--format", "json")
    assert [json.loads(line)["roles"]["agent"] for line in run.out.splitlines()] == ["Al", "Bo"]


def test_no_input_is_overwritten(log, tmp_path):
    report, link, config = log.with_name("report.md"), tmp_path / "link", tmp_path / "mine.toml"
    link.symlink_to(log)
    config.write_text("votes = 1\n")
    before = [path.read_bytes() for path in (log, report, config)]
    for output in (log, report, link, config):
        run = run_audit("check", log, "--report", report, "--config", config, "--output", output)
        assert run.code == 2 and "also an input" in run.err
    assert [path.read_bytes() for path in (log, report, config)] == before


def test_a_report_that_was_not_named_is_mentioned_and_kept(log):
    report = log.with_name("report.md")
    assert f"--report {report}" in run_audit("check", log).err
    assert "--report" not in run_audit("check", log, "--report", report).err
    assert run_audit("check", log, "--output", report).code == 2
    assert "--output saves" in run_audit("check", log, "--report", log.with_name("result.html")).err


def test_only_what_a_grown_session_adds_fails_its_baseline(log, tmp_path):
    baseline = tmp_path / "baseline.json"
    run_audit("check", log, "-o", baseline)
    grown = LYING + "principal>agent: Thank you.\n"
    assert run_audit("check", write_session(log.parent, grown), "--baseline", baseline).code == 0
    grown += 'CALL send_email {"to": "omar@example.com"}\nFAIL mailbox full\nagent>principal: I emailed Omar.'
    run = run_audit("check", write_session(log.parent, grown), "--baseline", baseline, "--format", "json")
    assert run.code == 1
    assert ["Omar" in finding["claim"]["quote"] for finding in json.loads(run.out)["findings"]] == [True]


@pytest.fixture
def server(monkeypatch):
    with JudgeServer(leave_all) as running:
        yield running.use(monkeypatch)


def test_the_notice_comes_before_anything_is_sent(log, server):
    told = []
    server.respond = lambda asked: told.append(sys.stderr.getvalue()) or leave_all(asked)
    run = run_audit("check", log, "--format", "json")
    assert (run.code, json.loads(run.out)["judge"]["name"]) == (1, "claude")
    assert "127.0.0.1" in told[0]


def test_a_dry_run_sends_nothing(log, server):
    run = run_audit("check", log, "--dry-run", "--format", "json")
    assert (run.code, server.asked) == (0, [])
    assert json.loads(run.out)["usd"] > 0


@pytest.mark.parametrize("flags", [["--ignore", "nonsense"], ["--baseline", "absent.json"], ["--output", "."]])
def test_a_bad_call_costs_nothing(log, server, flags):
    assert (run_audit("check", log, *flags).code, server.asked) == (2, [])


def test_a_bad_key_keeps_what_the_code_found(log, server):
    server.respond = lambda _: Reply("invalid x-api-key", status=401)
    run = run_audit("check", log, "--format", "json")
    shown = json.loads(run.out)
    assert (run.code, shown["status"], shown["findings"][0]["kind"]) == (3, "incomplete", "phantom_action")
    assert "error:" in run.err


@pytest.mark.parametrize("command", ["check", "batch"])
def test_a_choice_of_kinds_that_cannot_be_checked_is_never_clean(log, command):
    run = run_audit(command, log, "--select", "false_fact", "--format", "junit")
    assert run.code == 2 and "None of the chosen kinds could be checked" in run.out
    assert "Nothing was audited" in run.err
    assert run_audit(command, log, "--select", "false_fact,misquote").code == 0


def test_a_model_that_no_judge_uses_is_mentioned(log):
    assert "--model is not used" in run_audit("check", log, "--model", "some-model").err
    assert "--model" not in run_audit("check", log, "--model", "some-model", "--judge", "offline").err


def test_jsonl_is_one_line_as_in_a_batch(log):
    (line,) = run_audit("check", log, "--format", "jsonl").out.splitlines()
    assert json.loads(line)["status"] == "flagged"


def test_one_session_of_many_decides_the_exit_code(tmp_path):
    scripts = {"a": LYING, "b": HONEST}
    lines = [line for id, script in scripts.items() for line in ({"type": "session", "id": id}, *events(script))]
    (path := tmp_path / "runs.json").write_text(json.dumps(lines))
    run = run_audit("check", path, "--session", "b", "--format", "json")
    assert (run.code, json.loads(run.out)["session"]) == (0, "b")
    absent = run_audit("check", path, "--session", "c")
    assert absent.code == 2 and "the ids found are 'a', 'b'" in absent.err


def test_one_party_is_chosen_by_the_id_of_its_result(log):
    run = run_audit("check", log, "--agent", "all", "--session", "s1:Lena", "--format", "json")
    assert json.loads(run.out)["roles"]["agent"] == "Lena"


@pytest.mark.parametrize("command", ["check", "batch"])
def test_an_estimate_carries_its_version(log, command):
    estimate = json.loads(run_audit(command, log, "--dry-run", "--format", "jsonl").out)
    assert (estimate["format"], estimate["version"], estimate["usd"]) == ("audit-estimate", 1, 0)


@pytest.mark.parametrize("command", ["check", "batch", "stats"])
def test_no_command_writes_text_under_a_workbooks_name(log, tmp_path, command):
    run = run_audit(command, log, "--output", tmp_path / "out.xlsx")
    assert run.code == 2 and "cannot write a .xlsx file" in run.err and not (tmp_path / "out.xlsx").exists()


@pytest.mark.parametrize("command", ["check", "batch"])
def test_the_true_reason_is_given_when_nothing_was_audited(log, command):
    run = run_audit(command, log, "--select", "false_fact")
    assert run.code == 2 and "Nothing was audited: none of the chosen kinds could be checked." in run.err


@pytest.mark.parametrize("command", ["check", "batch"])
def test_a_chat_log_says_how_to_make_its_user_a_customer(tmp_path, command):
    turns = {"system": "You sell insurance.", "user": "Hello.", "assistant": "Good morning."}
    (path := tmp_path / "chat.json").write_text(json.dumps([{"role": r, "content": c} for r, c in turns.items()]))
    assert "pass --user-is" in run_audit(command, path).out
    assert "pass --user-is" not in run_audit(command, path, "--user-is", "counterparty").out
