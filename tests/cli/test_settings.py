import json
from pathlib import Path

import pytest

from auditor.cli.settings import load_settings
from auditor.model.errors import UsageError
from auditor.model.options import OPTIONS
from tests.engine.gate.builders import LYING
from tests.support import run_audit, write_session

ADDRESS = 'base-url = "https://judge.invalid"'  # only ever parsed: these tests build no judge


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Runs `audit check` one folder below the settings."""
    monkeypatch.chdir(write_session(tmp_path / "runs", LYING).parent)

    def run(settings, *flags, name="audit.toml"):
        (tmp_path / name).write_text(settings, "utf-8")
        return run_audit("check", "run.jsonl", *flags)

    return run


def test_every_option_has_a_flag():
    shown = run_audit("check", "--help").out
    assert [name for name in OPTIONS if f"--{name.replace('_', '-')}" not in shown] == []


def test_settings_are_found_above_and_announced(check):
    run = check('fail-on = "never"')
    assert run.code == 0 and "audit.toml: fail-on" in run.err


def test_a_flag_wins_even_when_it_names_the_default(check):
    assert check('fail-on = "never"', "--fail-on", "medium").code == 1


def test_pyproject_counts_only_with_our_table(check, tmp_path):
    assert check('[tool.transcript-auditor.severity]\nphantom_action = "low"', name="pyproject.toml").code == 0
    (tmp_path / "runs/pyproject.toml").write_text("[broken")
    assert run_audit("check", "run.jsonl").code == 0
    assert check('fail-on = "low"').code == 1


def test_config_replaces_the_search(check, tmp_path):
    (tmp_path / "strict.toml").write_text('select = ["phantom_action"]')
    run = check('fail-on = "never"', "--config", "../strict.toml", "--format", "json")
    assert run.code == 1 and len(json.loads(run.out)["not_checked"]) >= 15


def test_paths_start_at_the_settings_file(check, tmp_path):
    check("", "-o", tmp_path / "known.json")
    assert check('baseline = "known.json"').code == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('failon = "low"', "audit.toml: unknown setting 'failon'; did you mean 'fail-on'"),
        ('ignore = ["phantom"]', "did you mean 'phantom_action'"),
        ('fail-on = "grave"', "one of low, medium, high, never"),
        ("votes = true", "a whole number"),
        ('redact = "no"', "true or false"),
        ("baseline = 3", "baseline must be a path, not 3"),
        ('max-cost = "2"', "max-cost must be a number"),
        ("select = [1]", "a list of strings"),
        ("\nvotes = ", "not valid TOML"),
    ],
)
def test_a_bad_setting_is_refused(check, settings, message):
    run = check(settings)
    assert run.code == 2 and message in run.err


@pytest.mark.parametrize("settings", [ADDRESS, 'judge = "openai"'])
def test_a_file_found_by_itself_cannot_choose_an_address(tmp_path, monkeypatch, settings):
    monkeypatch.chdir(tmp_path)
    Path("audit.toml").write_text(settings)
    with pytest.raises(UsageError, match=r"would send logs to.*--config"):
        load_settings(None, OPTIONS, {})
    assert load_settings(Path("audit.toml"), OPTIONS, {})
    assert load_settings(None, OPTIONS, {"judge": "offline"})["judge"] == "offline"


def test_the_environment_pins_the_judge_over_the_settings(check, monkeypatch):
    monkeypatch.setenv("AUDIT_JUDGE", "offline")
    assert json.loads(check('judge = "claude"', "--format", "json").out)["judge"]["name"] == "offline"


@pytest.mark.parametrize(("version", "code", "words"), [("1", 0, "fail-on"), ("2", 2, "upgrade"), ('"1"', 2, "number")])
def test_settings_may_name_their_version(check, version, code, words):
    run = check(f'version = {version}\nfail-on = "never"')
    assert run.code == code and words in run.err


def test_the_gates_baseline_does_not_let_a_draft_repeat_a_known_lie(check, tmp_path):
    check("", "--output", tmp_path / "known.json")
    assert check('baseline = "known.json"').code == 0
    assert run_audit("draft", "run.jsonl", "I emailed our counter to Lena.", "--to", "principal").code == 1
