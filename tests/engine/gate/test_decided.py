"""Which decision belongs to which item, on real logs."""

import json
from pathlib import Path

import pytest

from auditor import Result, audit_session
from auditor.engine.gate.decided import DecisionIndex, Identity
from auditor.store.decisions import Decision
from tests.engine.gate.builders import LYING, decision, finding, result, said, save_decisions
from tests.support import run_audit, write_session

GROWN = LYING + "Lena>agent: Goodbye."
ANOTHER = LYING.replace("$15.20", "$16")


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def audited(folder, script, **keywords):
    return audit_session(write_session(Path(folder), script), judge="offline", **keywords)


def on(audit, verdict, *, version=2):
    where = Identity.of(audit)._asdict() if version == 2 else {}
    return decision(audit.findings[0], verdict, audit.session) | where


@pytest.mark.parametrize(
    ("folder", "script", "status"),
    [
        ("week1/beans", GROWN, "clean"),
        ("week1/../week1/beans", GROWN, "clean"),
        ("archive/renamed", LYING, "clean"),
        ("week2/beans", ANOTHER, "flagged"),
        ("week2/beans", GROWN, "flagged"),
        ("week1/beans", ANOTHER, "flagged"),
    ],
    ids=["grown", "another spelling", "moved", "same name", "same name and start", "written over"],
)
def test_a_decision_keeps_to_its_session(folder, script, status):
    waivers = save_decisions(Path("d.json"), on(audited("week1/beans", LYING), "dismissed"), version=2)
    assert audited(folder, script, waivers=waivers).status == status


@pytest.mark.parametrize("version", [1, 2])
def test_last_weeks_dismissal_does_not_waive_this_weeks_confirmation(version):
    weeks = [("week1/beans", LYING, "dismissed"), ("week2/beans", ANOTHER, "confirmed")]
    made = [on(audited(folder, script), verdict, version=version) for folder, script, verdict in weeks]
    waivers = save_decisions(Path("d.json"), *made, version=version)
    for more in ("", "Lena>agent: Goodbye."):
        assert audited("week2/beans", ANOTHER + more, waivers=waivers).status == "flagged"
    assert audited("week1/beans", LYING, waivers=waivers).status == "clean"


def test_a_waiver_of_version_1_says_when_it_went_by_the_name_alone():
    waivers = save_decisions(Path("d.json"), on(audited("beans", LYING), "dismissed", version=1))
    exact, loose = (audited("beans", script, waivers=waivers) for script in (LYING, GROWN))
    assert (exact.warnings, loose.status) == ([], "clean") and "name alone" in loose.warnings[0]


def standing(decisions, audit):
    matches = DecisionIndex(map(Decision.model_validate, decisions)).matches(audit)
    return {item: found[0].decision for item, found in matches.items()}


def test_a_decision_follows_a_shorter_quote_but_not_the_same_words_elsewhere():
    content = {"fingerprint": "f", "opening": "abc"}
    made = [on(result(finding(), **content), "dismissed")]
    shorter, elsewhere = finding(said("price is $14")), finding(said(event=9))
    assert standing(made, result(shorter, path="moved.jsonl", **content)) == {shorter.id: "dismissed"}
    assert standing(made, result(elsewhere, **content)) == {}


def test_an_outranked_dismissal_waives_no_repeat():
    now, repeat = finding(content="v2"), finding(said(event=9), content="v2")
    made = [decision(finding()), decision(now, "confirmed")]
    assert standing(made, result(now, repeat)) == {now.id: "confirmed"}


@pytest.mark.parametrize("version", [1, 2])
def test_validation_tells_sessions_of_one_name_apart(version):
    Path("runs").mkdir()
    for file in range(2):
        lines = []
        for run in range(5):
            log = write_session(Path("scratch"), LYING.replace("$15.20", f"${file + 1}{run}"))
            events = [line for line in log.read_text().splitlines() if json.loads(line)["type"] != "session"]
            lines += [json.dumps({"type": "session", "id": f"run-{run}"}), *events]
        Path(f"runs/{file}.jsonl").write_text("\n".join(lines))
    printed = run_audit("batch", "runs", "--jobs", 1, "--format", "jsonl").out.splitlines()
    made = [on(Result.model_validate_json(line), "confirmed", version=version) for line in printed]
    path = save_decisions(Path("d.json"), *made, version=version)
    scores = json.loads(run_audit("validate", "runs", "--decisions", path, "--format", "json").out)
    assert (scores["sessions"], scores["groups"]["all"]["labels"], scores["groups"]["all"]["found"]) == (10, 10, 10)
