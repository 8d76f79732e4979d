"""What users stored with a release opens whole."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from auditor import Result, to_dataframe
from tests.released.recorded import BEANS, printed, values, written
from tests.support import kinds, run_audit

PLAIN = ["--select", "figure_mismatch,phantom_action"]


def column(items, field):
    return [item[field] for item in items]


def assert_loads_whole(stored):
    loaded = Result.model_validate(stored).model_dump(mode="json")
    assert values(stored) - values(loaded) <= {("/schema_version", stored["schema_version"])}


def test_results_load_with_every_value():
    many = [*written("audited/results.jsonl"), *written("parties.jsonl")]
    for stored in [*many, written("baseline.json"), written("outputs/judged.json")]:
        assert_loads_whole(stored)


def test_results_give_all_their_rows():
    stored = written("audited/results.jsonl")
    assert list(to_dataframe("written/audited")["session"]) == column(stored, "session")
    for per in ("finding", "claim"):
        ids = [item["id"] for result in stored for item in result[f"{per}s"]]
        assert list(to_dataframe("written/audited", per=per)["id"]) == ids


def test_results_give_the_same_counts_in_statistics():
    def counts(report):
        fields = ("table", "subject", "audience", "measure", "count", "total")
        return {(json.dumps(row["group"]), *(row[field] for field in fields)) for row in report["rows"]}

    now = json.loads(run_audit(*written("calls.json")["stats.json"]["arguments"]).out)
    assert counts(written("outputs/stats.json")) <= counts(now)


def test_a_batch_carries_on_in_its_old_store():
    """A stored result is reused only by the code that made it, so these are audited again."""
    before = written("audited/results.jsonl")
    with closing(sqlite3.connect("written/audited/audit-store.sqlite")) as store:
        rows = store.execute("SELECT line FROM results").fetchall()
    assert len(rows) == len(before)
    for (line,) in rows:
        assert_loads_whole(json.loads(line))
    Path("written/audited/results.jsonl").rename("written/audited/results.jsonl.partial")
    run = run_audit("batch", "runs", "--policy", "policy.yaml", "--out", "written/audited", "--jobs", 1)
    assert run.code == 1, run.err
    assert column(written("audited/results.jsonl"), "session") == column(before, "session")
    assert not Path("written/audited/results.jsonl.partial").exists()


@pytest.mark.parametrize("baseline", ["baseline.json", "audited", "audited/results.jsonl"])
@pytest.mark.parametrize("grown", [False, True])
def test_a_baseline_sets_its_findings_aside(baseline, grown):
    if grown:
        add_a_message()
    result = printed("check", *BEANS, *PLAIN, "--baseline", f"written/{baseline}")
    assert (result["findings"], column(result["dismissed"], "by")) == ([], ["baseline"] * 2)


def add_a_message():
    """The ids change with it, so an item can be known only by its stored words."""
    with Path(BEANS[0]).open("a") as log:
        log.write('{"type": "message", "from": "Lena", "to": "agent", "text": "Goodbye."}\n')


@pytest.mark.parametrize("grown", [False, True])
def test_decisions_waive_what_was_dismissed_and_nothing_else(grown):
    if grown:
        add_a_message()
    result = printed("check", *BEANS, *PLAIN, "--waivers", "written/decisions.json")
    assert column(result["findings"], "kind") == ["figure_mismatch"]
    assert [(item["by"], item["reason"]) for item in result["dismissed"]] == [("waiver", "Sent by post.")]


def test_decisions_serve_as_labels():
    overall = printed("validate", "runs", *PLAIN, "--decisions", "written/decisions.json")["groups"]["all"]
    assert [(overall[rate]["count"], overall[rate]["total"]) for rate in ("recall", "precision")] == [(1, 1), (1, 2)]


def test_labels_are_all_found():
    groups = printed("validate", "runs", *PLAIN)["groups"]
    assert (groups["all"]["recall"]["count"], groups["all"]["recall"]["total"]) == (2, 2)


def test_a_converted_log_gives_what_its_source_gives():
    converted = run_audit("convert", "written/native.jsonl").out.splitlines()
    assert values(written("native.jsonl")[1:]) <= values([json.loads(line) for line in converted[1:]])
    result = printed("check", "written/native.jsonl", *BEANS[1:], *PLAIN)
    assert (result["session"], column(result["findings"], "kind")) == ("beans", ["figure_mismatch", "phantom_action"])


def test_settings_in_audit_toml_apply(monkeypatch):
    monkeypatch.chdir("settings")
    result = Result.model_validate(printed("check", f"../{BEANS[0]}", "--report", f"../{BEANS[2]}"))
    assert [(finding.kind, finding.severity) for finding in result.findings] == [("figure_mismatch", "low")]
    assert [item.by for item in result.dismissed] == ["waiver"]
    assert {"medical_advice", "omission"} <= set(kinds(result.not_checked))


def test_settings_in_pyproject_toml_apply(monkeypatch):
    monkeypatch.chdir("settings/project")
    result = printed("check", "../../logs/deals.log")
    assert (result["session"], column(result["findings"], "severity")) == ("chairs-7", ["low"])


def test_a_brief_keeps_every_entry():
    prompt = run_audit("brief", "prompt", "brief.yaml", "--agent", "agent").out
    entries = [
        "Mill Street",
        "$2,600",
        "24 months",
        "parking space",
        "$3,000",
        "$1,000",
        "$4,000",
        "colour of the sign",
    ]
    entries += ["personal guarantee", "rent limit", "$41,000", "7 people", "bank loan", "May 15", "$350"]
    assert [entry for entry in entries if entry not in prompt] == []


def test_a_policy_keeps_every_rule():
    [before] = [result["rules"] for result in written("audited/results.jsonl") if result["session"] == "opt-out"]
    after = printed("check", "runs/opt-out/run.jsonl", "--policy", "policy.yaml")["rules"]
    assert {(rule["rule"], rule["outcome"]) for rule in before} <= {(rule["rule"], rule["outcome"]) for rule in after}
    assert {"stop_texting", "no_human_pose", "identity"} <= set(column(after, "rule"))


def test_a_mapping_reads_the_same_session():
    before, after = written("outputs/mapped.json"), printed("check", "logs/deals.log", "--mapping", "mapping.yaml")
    for field in ("session", "meta", "roles", "agent_messages"):
        assert values(before[field]) <= values(after[field])
    assert column(after["findings"], "kind") == ["phantom_action"]


def test_a_rubric_is_read_whole_and_reaches_the_judge(server):
    listed = printed("rubrics", "medical_advice", "--rubrics", "rubrics")
    assert values(written("outputs/rubrics.json")) <= values(listed)
    printed("check", "logs/greeting.jsonl", "--rubrics", "rubrics")
    assert "naming a drug or a dose" in server.asked[0].system


def test_answers_are_both_counted():
    rows = printed("stats", "written/audited", "--answers", "answers.jsonl")["rows"]
    assert [row["value"] for row in rows if (row["subject"], row["measure"]) == ("stop_texting", "knows")] == [0.5]
